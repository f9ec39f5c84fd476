import { applyDecorators, Injectable, SetMetadata } from '@nestjs/common';
import { causedByEvent, HooklineError, isInStream } from '#contracts';
import type { Envelope, Fact, HooklineEvent, StreamKind } from '#contracts';
import type { Signal, Signals } from '#engine/bus';
import { derivedId } from '#engine/store';
import type { ExecutionEnd } from '../execution.js';
import { asHookline } from '../http/caller.js';
import type { Caller } from '../http/caller.js';

/** One unbroken period in which this process runs the reactors. */
export interface ReactorTerm {
  /** The checkpoint. The reactors are given the events after it. */
  position: number;
  signal: AbortSignal;
  /** Asks for a pass. */
  wake: () => void;
  /** Listens to the bus until the term ends. */
  onSignal: <Name extends Signal>(name: Name, handler: (value: Signals[Name]) => void) => void;
}

/**
 * Makes the commands that follow from events. Quick work that must not be missed goes in `react`. Work that is slow,
 * or that can be found again from the present state, goes in `pass`, where it delays no other reactor.
 */
export interface Reactor {
  /** Loads what the reactor keeps in memory for a term. */
  start?(term: ReactorTerm): Promise<void> | void;
  /**
   * Takes each event that Hookline decided, in order, and again after a crash. So it must go by the present state, or
   * use an idempotency key.
   */
  react?(event: HooklineEvent<Fact<string, unknown>>): Promise<void> | void;
  /** Whether an event may be reacted to beside the earlier events of its batch. */
  needsNoOrder?(event: HooklineEvent): boolean;
  /** Sees each published event, also an emitted one. Returns true to ask for a pass. */
  notice?(event: HooklineEvent): boolean;
  /** Runs when a term starts, and when asked for. Returns the milliseconds after which it is due again, if it is. */
  pass?(term: ReactorTerm): Promise<number | undefined>;
  /** Drops what a failed pass may have left wrong in memory. The pass is then repeated. */
  forget?(): void;
  /** The position of the oldest event whose work `react` has left to a pass. The checkpoint stays before it. */
  readonly oldestDeferred?: number;
}

export interface ReactorOptions {
  /** The subject of a sentence in the log, such as `the supervisor`. */
  name: string;
  /** Its place among the reactors that take one event. */
  order?: 'first' | 'last';
}

export const REACTOR_OPTIONS = Symbol('reactor options');

/** Marks a provider as a `Reactor`. It runs in a service that also provides `Reactors`. */
export function Reacts(options: ReactorOptions): ClassDecorator {
  return applyDecorators(Injectable(), SetMetadata(REACTOR_OPTIONS, options));
}

/** The caller of a command that follows from an event. With a `key`, the command takes effect once for that event. */
export function inReactionTo(event: Envelope, key?: string): Caller {
  return asHookline(causedByEvent(event), undefined, key && derivedId(event.id, key));
}

/** Whether a command failed for a reason that trying again would not change. */
export function isRefusal(error: unknown): error is HooklineError {
  return error instanceof HooklineError && error.code !== 'unavailable';
}

/** If an event ends an execution that a stream of one of these kinds asked for: that stream, and its request. */
export function endedRequest(
  event: HooklineEvent<Fact<string, unknown>>,
  ...kinds: StreamKind[]
): { stream: string; requestId: string } | undefined {
  if (!isInStream(event, 'execution')) return undefined;
  const { awaitedBy: stream = '', eventId: requestId } = event.data as ExecutionEnd;
  return kinds.some((kind) => isInStream({ stream }, kind)) ? { stream, requestId } : undefined;
}
