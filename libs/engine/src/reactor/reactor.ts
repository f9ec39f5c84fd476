import { applyDecorators, Injectable, SetMetadata } from '@nestjs/common';
import { causedByEvent, HooklineError, isInStream } from '#contracts';
import type { Envelope, Fact, HooklineEvent, StreamKind } from '#contracts';
import type { Signal, Signals } from '#engine/bus';
import { derivedId } from '#engine/store';
import type { ExecutionEnd } from '../execution.js';
import { asHookline } from '../http/caller.js';
import type { Caller } from '../http/caller.js';

export interface ReactorTerm {
  position: number;
  signal: AbortSignal;
  wake: () => void;
  onSignal: <Name extends Signal>(name: Name, handler: (value: Signals[Name]) => void) => void;
}

/**
 * Makes the commands that follow from events. Quick work that must not be missed goes in `react`. Work that is slow,
 * or that can be found again from the present state, goes in `pass`, where it delays no other reactor.
 */
export interface Reactor {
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
  forget?(): void;
  /** The position of the oldest event whose work `react` has left to a pass. The checkpoint stays before it. */
  readonly oldestDeferred?: number;
}

export interface ReactorOptions {
  /** The subject of a sentence in the log, such as `the supervisor`. */
  name: string;
  /** The reactor's place among those that take one event. */
  order?: 'first' | 'last';
}

export const REACTOR_OPTIONS = Symbol('reactor options');

/** A reactor runs only in a service that also provides `Reactors`. */
export function Reacts(options: ReactorOptions): ClassDecorator {
  return applyDecorators(Injectable(), SetMetadata(REACTOR_OPTIONS, options));
}

/** With a `key`, the command takes effect once for the event. */
export function inReactionTo(event: Envelope, key?: string): Caller {
  return asHookline(causedByEvent(event), undefined, key && derivedId(event.id, key));
}

export function isRefusal(error: unknown): error is HooklineError {
  return error instanceof HooklineError && error.code !== 'unavailable';
}

export function endedRequest(
  event: HooklineEvent<Fact<string, unknown>>,
  ...kinds: StreamKind[]
): { stream: string; requestId: string } | undefined {
  if (!isInStream(event, 'execution')) return undefined;
  const { awaitedBy: stream = '', eventId: requestId } = event.data as ExecutionEnd;
  return kinds.some((kind) => isInStream({ stream }, kind)) ? { stream, requestId } : undefined;
}
