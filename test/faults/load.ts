import { setTimeout as sleep } from 'node:timers/promises';
import type { Deployment } from '../harness/deployment.js';
import { until } from '../harness/until.js';
import { PATIENCE_MS } from './system.js';

export const TICK_MS = 2000;

/**
 * `trail` is not safe to repeat, and leaves a line for each attempt. `deliver` is, and runs for even numbers. `tick`
 * runs on a schedule.
 */
export const HOOKS = `
hooks:
  - name: trail
    trigger: parcel:sent
    actions:
      - type: command
        command: echo $HOOKLINE_CAUSE {{n}} >> trail; sleep 0.05
        retry: { attempts: 2, backoff: 0 }
  - name: deliver
    trigger: parcel:sent
    when: { parity: even }
    actions:
      - { type: file_move, from: 'in/{{n}}', to: out/ }
      - { type: post_message, target: tally, content: '{{n}}' }
      - { type: emit_event, eventType: parcel:delivered, payload: { n: '{{n}}' } }
  - name: tick
    schedule: '*/${TICK_MS / 1000} * * * * *'
    actions: [{ type: post_message, target: ticks, content: '{{scheduledAt}}' }]
`;

const SUBJECTS = 10;

export interface Parcel {
  id: string;
  n: number;
  subject: string;
}

/** Sends numbered events at a steady rate. Each subject's are acknowledged in the order of their numbers. */
export class Load {
  readonly acknowledged: Parcel[] = [];
  private readonly lanes = new Map<string, Promise<void>>();
  private next = 0;

  constructor(private readonly hookline: Deployment) {}

  /** Sends until it is stopped, and resolves when all are acknowledged. */
  async run(perSecond: number, stop: AbortSignal): Promise<void> {
    for (; !stop.aborted; this.next++) {
      const parcel = { id: `parcel-${this.next}`, n: this.next, subject: `lane-${this.next % SUBJECTS}` };
      const earlier = this.lanes.get(parcel.subject) ?? Promise.resolve();
      const sending = earlier.then(this.insist.bind(this, parcel));
      // A failure is thrown at the end.
      sending.catch(() => undefined);
      this.lanes.set(parcel.subject, sending);
      await sleep(1000 / perSecond);
    }
    await Promise.all(this.lanes.values());
  }

  /** As a careful sender does: with the same id, until it is answered. */
  private async insist({ id, n, subject }: Parcel): Promise<void> {
    const parity = n % 2 === 0 ? 'even' : 'odd';
    if (parity === 'even') this.hookline.repo.write(`in/${n}`, id);
    const emit = () => this.hookline.api.emit({ id, type: 'parcel:sent', subject, data: { n, parity } });
    await until(`${id} to be taken`, emit, PATIENCE_MS);
    this.acknowledged.push({ id, n, subject });
  }
}
