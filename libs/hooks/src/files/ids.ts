import { createHash } from 'node:crypto';
import { v4, validate, version } from 'uuid';
import type { Action, InlineHook } from '#contracts';

/** An id in the form of a version 4 UUID, but the same on every load, so that a hook keeps its history. */
export function idFrom(name: string): string {
  return v4({ random: createHash('sha256').update(name.normalize()).digest().subarray(0, 16) });
}

export function asUuid(given: unknown): string | undefined {
  const id = typeof given === 'string' ? given.trim().toLowerCase() : '';
  return validate(id) && version(id) === 4 ? id : undefined;
}

export function hookAt(owner: string, point: string, actions: Action[]): InlineHook | undefined {
  const name = `${owner}.${point}`;
  return actions.length === 0 ? undefined : { id: idFrom(`carried\n${name}`), name, actions };
}
