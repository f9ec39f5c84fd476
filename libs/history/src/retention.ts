import { isInStream } from '#contracts';
import type { KeepReason } from '#contracts';

export interface StoredEvent {
  position: number;
  id: string;
  type: string;
  time: string;
  root: string;
  stream?: string;
  version?: number;
  neededAs?: KeepReason;
}

/** What is left of something that was pruned. `root` is set where `why` and `trace` must tell of a gap in that root. */
export type PrunedId = Pick<StoredEvent, 'id' | 'position' | 'type' | 'time'> & { root?: string };

/** `count` is of executions, or of transcripts. */
export type PruneVerdict = { count: number } & (
  | { kept: KeepReason }
  | { removed: StoredEvent[]; ids: PrunedId[] }
);

/**
 * Decides about all the events of one root. Its executions go together or not at all, so its loop limits hold while it
 * has work. The events that set them off go too, unless the root also changed something that stays, such as a task.
 */
export function pruneRoot(events: StoredEvent[], before: string): PruneVerdict | undefined {
  const records = events.filter((event) => isInStream(event, 'execution'));
  const starts = records.filter(({ version }) => version === 1);
  // The time of an emitted event is its sender's to choose, so only Hookline's own count.
  if (starts.length === 0 || events.some(({ stream, time }) => stream !== undefined && time >= before))
    return undefined;
  const [count, kept] = [starts.length, reasonToKeep(events)];
  if (kept) return { count, kept };

  const others = events.filter((event) => !isInStream(event, 'execution'));
  if (others.every((event) => event.stream === undefined || isInStream(event, 'schedule')))
    return { count, removed: events, ids: others.map(idOf) };
  return {
    count,
    removed: records,
    ids: starts.map((start) => ({ ...streamIdOf(start), root: start.root })),
  };
}

/** Decides about the events of one ended session and of its transcript. The session stays, with its cost. */
export function pruneTranscript(events: StoredEvent[], before: string): PruneVerdict | undefined {
  const removed = events.filter((event) => isInStream(event, 'transcript'));
  const [first] = removed;
  if (!first || events.some(({ time }) => time >= before)) return undefined;
  const kept = reasonToKeep(events);
  return kept ? { count: 1, kept } : { count: 1, removed, ids: [streamIdOf(first)] };
}

function reasonToKeep(events: StoredEvent[]): KeepReason | undefined {
  return events.find(({ neededAs }) => neededAs)?.neededAs;
}

function idOf({ id, position, type, time }: StoredEvent): PrunedId {
  return { id, position, type, time };
}

function streamIdOf(event: StoredEvent): PrunedId {
  return { ...idOf(event), id: event.stream as string };
}
