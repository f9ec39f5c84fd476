import { randomUUID } from 'node:crypto';
import { firstCharacters, LISTENER_LEASE_MS, messageOf } from '#contracts';
import type { Acknowledgement, HooklineEvent, Pull, Pulled } from '#contracts';
import { callTo } from './call.js';
import { send } from './http.js';
import type { Connection } from './http.js';
import { pause, untilAnswered, reporter } from './subscription.js';
import type { SubscriptionOptions } from './subscription.js';

export interface ListenOptions extends SubscriptionOptions {
  /** Where a listener of a new name starts. Default: `now`. */
  from?: Pull['from'];
  /** How often one event is tried before it is parked. Default: 5. */
  attempts?: number;
  /** Milliseconds before the second try, which double after each. Default: 1,000. */
  backoff?: number;
}

export type OnEvent<Event = HooklineEvent> = (
  event: Event,
  delivery: { attempt: number; replayed: boolean },
) => unknown;

/** Acknowledgements are sent at this interval, so a crash repeats at most the events of one interval. */
const ACKNOWLEDGE_MS = 250;
const LONGEST_BACKOFF_MS = 300_000;

/** One running copy of a named listener. It asks for more events only when it has handled the last batch. */
export class ListenerCopy {
  private readonly holder = randomUUID();
  private readonly report: (error: unknown) => void;
  private unacknowledged: Omit<Acknowledgement, 'holder'> = {};
  private confirmedAt = 0;

  constructor(
    private readonly connection: Connection,
    private readonly name: string,
    private readonly types: string[],
    private readonly onEvent: OnEvent,
    private readonly options: ListenOptions,
  ) {
    this.report = reporter(`listener ${name}`, options);
  }

  async run(signal: AbortSignal, isReady: () => void): Promise<void> {
    const { connection, name, holder, types, options } = this;
    for (let isFirst = true; !signal.aborted; isFirst = false) {
      const body = { holder, types, from: options.from, wait: !isFirst };
      const pull = (): Promise<Pulled> =>
        send(connection, callTo('POST /v1/listeners/:name/pull', { name, body, signal }));
      const pulled = await untilAnswered(pull, signal, this.report);
      if (!pulled) break;
      isReady();
      if (pulled.events.length > 0) await this.work(pulled, signal);
    }
    await this.sendAcknowledgement(
      { ...this.unacknowledged, leaving: true },
      AbortSignal.timeout(LISTENER_LEASE_MS),
    ).catch(this.report);
  }

  private async work({ events, replayed }: Pulled, signal: AbortSignal): Promise<void> {
    // Acknowledging keeps the lease while a handler is slow. If that fails, the next acknowledgement notices.
    const renewing = setInterval(
      () => void this.sendAcknowledgement({}).catch(() => undefined),
      LISTENER_LEASE_MS / 3,
    );
    try {
      this.confirmedAt = Date.now();
      for (const event of events) {
        const ending = await this.deliver(event, replayed, signal);
        if (!ending) return;
        const { position } = event;
        this.unacknowledged = replayed
          ? { replayed: [...(this.unacknowledged.replayed ?? []), position] }
          : { position };
        if (ending.error !== undefined) this.unacknowledged.parked = { position, error: ending.error };
        const isDue =
          this.unacknowledged.parked !== undefined ||
          event === events.at(-1) ||
          Date.now() - this.confirmedAt > ACKNOWLEDGE_MS;
        if (isDue && !(await this.acknowledge(signal))) return;
      }
    } finally {
      clearInterval(renewing);
    }
  }

  /** Returns `undefined` if this copy was stopped, or another took over, before the event was dealt with. */
  private async deliver(
    event: HooklineEvent,
    replayed: boolean,
    signal: AbortSignal,
  ): Promise<{ error?: string } | undefined> {
    const { attempts = 5, backoff = 1000 } = this.options;
    for (let attempt = 1; !signal.aborted; attempt++) {
      try {
        await this.onEvent(event, { attempt, replayed });
        return {};
      } catch (error) {
        const isLast = attempt >= attempts;
        const next = isLast ? 'it is parked' : 'it will be tried again';
        this.report(
          new Error(`${event.type} at ${event.position} failed, and ${next}: ${messageOf(error)}`, {
            cause: error,
          }),
        );
        if (isLast) return { error: firstCharacters(messageOf(error), 2000) };
        await pause(Math.min(backoff * 2 ** (attempt - 1), LONGEST_BACKOFF_MS), signal);
        if (!(await this.acknowledge(signal))) break;
      }
    }
    return undefined;
  }

  /** Returns whether this copy is still the active one. */
  private async acknowledge(signal: AbortSignal): Promise<boolean> {
    const answer = await untilAnswered(
      () => this.sendAcknowledgement(this.unacknowledged, signal),
      signal,
      this.report,
    );
    if (answer) [this.unacknowledged, this.confirmedAt] = [{}, Date.now()];
    return answer?.active ?? false;
  }

  private sendAcknowledgement(
    news: Omit<Acknowledgement, 'holder'>,
    signal?: AbortSignal,
  ): Promise<{ active: boolean }> {
    const { connection, name, holder } = this;
    return send(
      connection,
      callTo('POST /v1/listeners/:name/acknowledge', { name, body: { ...news, holder }, signal }),
    );
  }
}
