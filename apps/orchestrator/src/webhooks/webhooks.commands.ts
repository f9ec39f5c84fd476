import { createHmac, timingSafeEqual } from 'node:crypto';
import { Command, CommandHandler } from '@nestjs/cqrs';
import type { ICommandHandler } from '@nestjs/cqrs';
import { HooklineError } from '#contracts';
import type { Receipt } from '#contracts';
import { draft, EventStore } from '#store';
import { Settings } from '#workspace';
import { eventOf } from './github-delivery.js';
import type { Delivery } from './github-delivery.js';

export class ReceiveDelivery extends Command<Receipt> {
  constructor(
    readonly delivery: Delivery,
    readonly signature: string,
  ) {
    super();
  }
}

@CommandHandler(ReceiveDelivery)
export class ReceiveDeliveryHandler implements ICommandHandler<ReceiveDelivery> {
  constructor(
    private readonly store: EventStore,
    private readonly settings: Settings,
  ) {}

  async execute({ delivery, signature }: ReceiveDelivery): Promise<Receipt> {
    this.verify(delivery.bytes, signature);
    const { id, user, ...fact } = eventOf(delivery);
    const event = draft(fact, { id, user, source: 'hookline/github', time: new Date().toISOString() });
    return (await this.store.append({ events: [event] }))?.[0] as Receipt;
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
