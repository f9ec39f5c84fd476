import type { JsonObject } from './json.js';
import { parseTaskName } from './names.js';

/** What happened, before it is given a place in the history. */
export interface Fact<Type extends string = string, Data = JsonObject> {
  type: Type;
  subject?: string;
  data: Data;
}

/** An event's place in its causal chain. Attribute names are lower case, as CloudEvents requires. */
export type Cause = {
  /** The id of the root event. */
  correlationid: string;
  /** The id of the event that led to this one; a root has none. */
  causationid?: string;
  /** The execution that led from that event to this one. */
  executionid?: string;
  /** How many executions lie between the root and this event. */
  chaindepth: number;
};

export type Envelope = Cause & {
  specversion: '1.0';
  id: string;
  source: string;
  time: string;
  user?: string;
};

export type Draft<F extends Fact<string, unknown> = Fact> = F & Envelope;

/** A committed event: a CloudEvent in structured JSON. */
export type HooklineEvent<F extends Fact<string, unknown> = Fact> = Draft<F> & {
  position: number;
  /** Only what Hookline itself decided is in a stream. An emitted event has none, so it can change no state. */
  stream?: string;
  streamversion?: number;
};

export type StreamKind =
  | 'task'
  | 'chain'
  | 'workflow'
  | 'session'
  | 'transcript'
  | 'message'
  | 'execution'
  | 'run'
  | 'schedule'
  | 'pull-request'
  | 'issue'
  | 'polling'
  | 'agent'
  | 'landing';

export const DEFINITIONS_STREAM = 'definitions';
export const ATTENTION_STREAM = 'attention';

export function streamName(kind: StreamKind, id: string): string {
  return `${kind}/${id}`;
}

export function isInStream(event: { stream?: string }, kind: StreamKind): boolean {
  return event.stream?.startsWith(`${kind}/`) ?? false;
}

export function isOnBoard(event: { stream?: string }): boolean {
  return isInStream(event, 'chain') || isInStream(event, 'task');
}

export function boardStream(taskId: string, chainId: string | undefined): string {
  return chainId === undefined ? streamName('task', taskId) : streamName('chain', chainId);
}

export function streamOfTask(subject: string): string {
  const { taskId, chainId } = parseTaskName(subject);
  return boardStream(taskId, chainId);
}

export function idInStream({ stream = '' }: { stream?: string }): string {
  return stream.slice(stream.indexOf('/') + 1);
}

export function causedByExecution(trigger: Envelope, executionId: string): Cause {
  return {
    correlationid: trigger.correlationid,
    causationid: trigger.id,
    executionid: executionId,
    chaindepth: trigger.chaindepth + 1,
  };
}

export function causedByEvent(event: Envelope): Cause {
  const { correlationid, id, executionid, chaindepth } = event;
  return { correlationid, causationid: id, executionid, chaindepth };
}

export function briefOf({
  id,
  position,
  type,
  subject,
  time,
}: HooklineEvent): Pick<HooklineEvent, 'id' | 'position' | 'type' | 'subject' | 'time'> {
  return { id, position, type, subject, time };
}

export interface Commit {
  after: number;
  through: number;
  /** The published events at these positions, unless they are too large to send. */
  events?: HooklineEvent[];
}
