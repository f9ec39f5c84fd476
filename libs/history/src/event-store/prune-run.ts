import { setTimeout as sleep } from 'node:timers/promises';
import { idInStream, isInStream, streamName } from '#contracts';
import type { Prune } from '#contracts';
import { draft } from '#engine/store';
import type { EventStore, Term } from '#engine/store';
import { pruneRoot, pruneTranscript } from '../retention.js';
import type { PruneVerdict, StoredEvent } from '../retention.js';
import { READERS } from './needs.js';
import type { Needs } from './needs.js';

/** Appends wait for one step, so a step is small. */
const STEP_SIZE = { executions: 200, transcripts: 10 };
const RETRY_MS = 500;
/** Readers save their checkpoints once a second. */
const READERS_WAIT_MS = 3000;

type Kind = keyof typeof STEP_SIZE;
type Step = { verdicts: PruneVerdict[]; last: number };

export class PruneRun {
  /** The position of this run's latest `@history:prune-started`. */
  private recordedAt = 0;

  constructor(
    private readonly store: EventStore,
    private readonly term: Term,
    private readonly needs: Needs,
    private readonly state: Prune,
    private readonly user?: string,
  ) {}

  async run(): Promise<void> {
    const { executionsBefore, transcriptsBefore } = this.state;
    if (executionsBefore)
      await this.inSteps('executions', (after) => this.judgeExecutions(after, executionsBefore));
    if (transcriptsBefore)
      await this.inSteps('transcripts', (after) => this.judgeTranscripts(after, transcriptsBefore));
    // A vacuum frees the room for new events. PGlite has no autovacuum, and PostgreSQL's may come much later.
    const { database } = this.store;
    if (this.recordedAt > 0)
      for (const table of ['events', 'executions']) await database.rows(`vacuum ${database.schema}.${table}`);
  }

  private async inSteps(kind: Kind, judge: (after: number) => Promise<Step | undefined>): Promise<void> {
    const { state, term } = this;
    for (let after = 0; ;) {
      term.signal.throwIfAborted();
      const checked = await this.store.head();
      const step = await judge(after);
      if (!step) return;
      if (!state.dryRun && !(await this.remove(step.verdicts, checked))) {
        await sleep(RETRY_MS);
        continue;
      }
      for (const verdict of step.verdicts) {
        if ('kept' in verdict) {
          state.kept[verdict.kept] = (state.kept[verdict.kept] ?? 0) + verdict.count;
        } else {
          state[kind] += verdict.count;
          state.events += verdict.removed.length;
        }
      }
      after = step.last;
    }
  }

  private async judgeExecutions(after: number, before: string): Promise<Step | undefined> {
    const { database } = this.store;
    const rows = await database.rows<{ position: string; root: string }>(
      `select position, (select correlation_id from ${database.schema}.events e where e.position = x.position) as root
       from ${database.schema}.executions x where position > $1 and triggered_at < $2 order by position limit ${STEP_SIZE.executions}`,
      [after, Date.parse(before)],
    );
    if (rows.length === 0) return undefined;
    const events = await this.needs.read('correlation_id', [...new Set(rows.map(({ root }) => root))]);
    // A root is judged in the step that has its first execution.
    const roots = groupsOf(events, ({ root }) => root).filter(
      (own) => !own.some((event) => isInStream(event, 'execution') && event.position <= after),
    );
    return {
      verdicts: roots.flatMap((own) => pruneRoot(own, before) ?? []),
      last: Number(rows.at(-1)?.position),
    };
  }

  private async judgeTranscripts(after: number, before: string): Promise<Step | undefined> {
    const { database } = this.store;
    const rows = await database.rows<{ position: string; key: string }>(
      `select position, key from ${database.schema}.sessions s
       where position > $1 and (select time from ${database.schema}.events where position = s.ended_position) < $2
         and (select true from ${database.schema}.events where stream = 'transcript/' || s.key limit 1)
       order by position limit ${STEP_SIZE.transcripts}`,
      [after, before],
    );
    if (rows.length === 0) return undefined;
    const streams = rows.flatMap(({ key }) => [streamName('session', key), streamName('transcript', key)]);
    const sessions = groupsOf(await this.needs.read('stream', streams), idInStream);
    return {
      verdicts: sessions.flatMap((own) => pruneTranscript(own, before) ?? []),
      last: Number(rows.at(-1)?.position),
    };
  }

  /** Returns false, and removes nothing, if the step must be judged again. */
  private async remove(verdicts: PruneVerdict[], checked: number): Promise<boolean> {
    const removals = verdicts.filter((verdict) => 'removed' in verdict);
    if (removals.length === 0) return true;
    const events = removals.flatMap(({ removed }) => removed);
    if (events.some(({ position }) => position > this.recordedAt)) await this.recordPrune();
    const { database } = this.store;
    const [answer] = await database.rows<{ prune: boolean }>(
      `select ${database.schema}.prune($1, $2::text::jsonb, $3, $4, $5)`,
      [
        events.map(({ position }) => position),
        JSON.stringify(removals.flatMap(({ ids }) => ids)),
        [...new Set(events.map(({ root }) => root))],
        checked,
        this.term.epoch,
      ],
    );
    this.store.known?.forget();
    return answer?.prune === true;
  }

  /** Records the prune after all that it removes, so the last position stays in use and none is ever given twice. */
  private async recordPrune(): Promise<void> {
    const { executionsBefore, transcriptsBefore } = this.state;
    const fact = { type: '@history:prune-started', data: { executionsBefore, transcriptsBefore } };
    const origin = { source: 'hookline/event-store', time: new Date().toISOString(), user: this.user };
    const receipts = await this.store.append({ events: [draft(fact, origin)] });
    this.recordedAt = receipts?.[0]?.position ?? 0;
  }
}

/** Gives the readers a moment to finish with what has just happened, which would otherwise be kept for them. */
export async function waitForReaders(store: EventStore): Promise<void> {
  const head = await store.head();
  const [published] = (await store.read({ published: true, descending: true, limit: 1 })).events;
  const deadline = Date.now() + READERS_WAIT_MS;
  while (Date.now() < deadline) {
    const slowest = Math.min(...(await Promise.all(READERS.map((name) => store.checkpoint(name)))));
    if (slowest >= (published?.position ?? 0) && (await store.checkpoint('projector')) >= head) return;
    await sleep(RETRY_MS);
  }
}

function groupsOf(events: StoredEvent[], keyOf: (event: StoredEvent) => string): StoredEvent[][] {
  const groups = new Map<string, StoredEvent[]>();
  for (const event of events) if (!groups.get(keyOf(event))?.push(event)) groups.set(keyOf(event), [event]);
  return [...groups.values()];
}
