import { Injectable } from '@nestjs/common';
import type { AttentionKind } from '#contracts';
import { derivedId } from '#engine/store';
import { CurrentDefinitions } from '#hooks/orchestrator';
import type { AttentionItem } from '../api/views.js';
import { byUrgency, itemOf } from '../finding.js';
import type { Finding } from '../finding.js';
import { mayBeRefused, withRefusal } from '../sandbox-refusals.js';
import type { Release } from '../sandbox-refusals.js';
import {
  chainFinding,
  sessionFinding,
  targetFindings,
  taskFinding,
  workflowFinding,
} from '../stalled-work.js';
import { AttentionStream } from './attention-stream.js';
import { OpenWork } from './open-work.js';
import type { MaybeStalled } from './open-work.js';
import { RecentTrouble } from './recent-trouble.js';
import { ServiceChecks } from './service-checks.js';
import type { Health } from './service-checks.js';

export interface Survey {
  items: AttentionItem[];
  streams: Map<string, string | undefined>;
  health: Health;
  work: MaybeStalled;
  releases: Release[];
}

/** The list is worked out from the present state, so an item goes when its cause does. */
@Injectable()
export class AttentionList {
  constructor(
    private readonly stream: AttentionStream,
    private readonly services: ServiceChecks,
    private readonly openWork: OpenWork,
    private readonly trouble: RecentTrouble,
    private readonly definitions: CurrentDefinitions,
  ) {}

  /** The survey works while other services are down, since that is when people ask. */
  async survey(): Promise<Survey> {
    const [health, { raised, dismissed }] = await Promise.all([this.services.run(), this.stream.read()]);
    const [work, trouble] = await Promise.all([
      this.openWork.maybeStalled(),
      this.trouble.find((kind, key) => dismissed.get(idOf(kind, key))),
    ]);
    const stalled = [
      ...targetFindings(work.withoutCheckout, work.queue),
      ...work.tasks.map(taskFinding),
      ...work.sessions.map(sessionFinding),
      ...work.workflows.map(workflowFinding),
      ...work.chains.map(chainFinding),
    ].flatMap((finding) => finding ?? []);
    // A task that is idle because its hook failed is listed once, with that failure.
    const isExplained = ({ kind, subject }: Finding): boolean =>
      kind === 'unattended' && trouble.some((each) => each.taskId !== undefined && each.subject === subject);

    const { config } = await this.definitions.read();
    const pasts = new Map(
      work.tasks.map(({ task: { subject, lastRejection }, lastSession }) => [
        subject,
        { lastSession, lastRejection },
      ]),
    );
    const explained = [
      ...health.findings,
      ...stalled.filter((finding) => !isExplained(finding)),
      ...trouble,
    ].map((finding) =>
      mayBeRefused(finding) ? withRefusal(finding, pasts.get(finding.subject) ?? {}, config) : { finding },
    );

    const findings = new Map(
      explained.map(({ finding }) => [idOf(finding.kind, finding.key ?? finding.subject), finding]),
    );
    const now = new Date().toISOString();
    const items = [...findings].map(([id, finding]) => itemOf(finding, id, raised.get(id)?.since ?? now));
    const streams = new Map([...findings].map(([id, { stream }]) => [id, stream]));
    return {
      items: items.sort(byUrgency),
      streams,
      health,
      work,
      releases: explained.flatMap(({ release }) => release ?? []),
    };
  }
}

function idOf(kind: AttentionKind, key: string): string {
  return derivedId('attention', kind, key);
}
