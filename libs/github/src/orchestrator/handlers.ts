import { createHmac, timingSafeEqual } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { HooklineError, parseTaskName } from '#contracts';
import type { JsonObject } from '#contracts';
import { isBranchOfTask, TASK_BRANCHES } from '#contracts/branch-names';
import type { Receipt } from '#engine/api';
import { ReadModels } from '#engine/http';
import type { Handlers } from '#engine/http';
import { draft, EventStore } from '#engine/store';
import { TASKS } from '#tasks/event-store';
import { Settings } from '#workspace';
import type { WEBHOOK_ROUTES } from '../api/routes.js';
import { eventOf, isFromFork } from './github-delivery.js';

@Injectable()
export class WebhookHandlers {
  constructor(
    private readonly store: EventStore,
    private readonly models: ReadModels,
    private readonly settings: Settings,
  ) {}

  readonly routes: Handlers<typeof WEBHOOK_ROUTES> = {
    'POST /v1/webhooks/github': async ({ body, headers }) => {
      const bytes = Buffer.isBuffer(body) ? body : Buffer.alloc(0);
      this.verify(bytes, headers['x-hub-signature-256'] ?? '');
      const delivery = {
        id: headers['x-github-delivery'] ?? '',
        name: headers['x-github-event'] ?? '',
        bytes,
      };
      const { id, user, ...fact } = eventOf(delivery);
      const data = { ...fact.data, ...(await this.taskOf(fact.data)) };
      const event = draft(
        { ...fact, data },
        { id, user, source: 'hookline/github', time: new Date().toISOString() },
      );
      return (await this.store.append({ events: [event] }))?.[0] as Receipt;
    },
  };

  private async taskOf(data: JsonObject): Promise<JsonObject | undefined> {
    const { branch } = data;
    if (typeof branch !== 'string' || !TASK_BRANCHES.test(branch) || isFromFork(data)) return undefined;
    const tasks = await this.models.of(TASKS).find({ select: { key: true } });
    const subject = tasks.find(({ key }) => isBranchOfTask(branch, key))?.key;
    return subject === undefined ? undefined : parseTaskName(subject);
  }

  private verify(bytes: Buffer, signature: string): void {
    const { webhookSecret } = this.settings;
    if (webhookSecret === undefined)
      throw new HooklineError(
        'unauthorized',
        'this server takes no webhook until HOOKLINE_GITHUB_WEBHOOK_SECRET is set',
      );
    const expected = Buffer.from(`sha256=${createHmac('sha256', webhookSecret).update(bytes).digest('hex')}`);
    const given = Buffer.from(signature);
    if (given.length !== expected.length || !timingSafeEqual(given, expected))
      throw new HooklineError(
        'unauthorized',
        "X-Hub-Signature-256 does not match; give the webhook this server's secret",
      );
  }
}
