import { randomUUID } from 'node:crypto';
import { NIL, v5, v7 } from 'uuid';
import { causedByEvent } from '#contracts';
import type { Cause, Draft, Fact } from '#contracts';

export interface Origin {
  source: string;
  time: string;
  id?: string;
  cause?: Cause;
  user?: string;
}

/** Ids are ordered by time, which keeps their indexes compact. */
export function newId(): string {
  // `randomUUID` draws its entropy in bulk, where `v7` alone would ask the system for each id.
  return v7({ random: Buffer.from(randomUUID().replaceAll('-', ''), 'hex') });
}

export function derivedId(...parts: string[]): string {
  return v5(JSON.stringify(parts), NIL);
}

export function requestedExecutionId(stream: string, number: number, hookId: string): string {
  return derivedId(stream, String(number), hookId);
}

export function draft<F extends Fact<string, unknown>>(fact: F, origin: Origin): Draft<F> {
  const { source, time, user, id = newId(), cause = { correlationid: id, chaindepth: 0 } } = origin;
  return { specversion: '1.0', id, source, time, user, ...cause, ...fact };
}

/** The facts of one decision: the later ones follow from the first. */
export function drafts<F extends Fact<string, unknown>>([first, ...rest]: F[], origin: Origin): Draft<F>[] {
  if (!first) return [];
  const lead = draft(first, origin);
  return [lead, ...rest.map((fact) => draft(fact, { ...origin, id: undefined, cause: causedByEvent(lead) }))];
}
