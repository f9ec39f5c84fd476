import type { Hook } from '#contracts';
import type { Definitions } from './definitions.js';
import { asUuid, idFrom } from './files/ids.js';

/**
 * A hook that gives no id gets one from its name. But a hook keeps its id when it is renamed or removed, so the id of a
 * name may already be another hook's.
 */

export function hasOwnId({ written }: Pick<Hook, 'written'>): boolean {
  return asUuid(written.id) !== undefined;
}

export function isUnnamed({ written }: Pick<Hook, 'written'>): boolean {
  return written.name === undefined && written.id === undefined;
}

export function freeId(id: string, isTaken: (id: string) => boolean): string {
  return isTaken(id) ? freeId(idFrom(id), isTaken) : id;
}

/** Gives a file's hook that has only a name the id of the hook that it continues, and never that of a renamed one. */
export function identifierOfFileHooks({ hooks, revisions }: Definitions): (hook: Hook) => Hook {
  const isByName = (hook: Hook): boolean => hook.file !== undefined && !hasOwnId(hook) && !isUnnamed(hook);
  const inForce = [...hooks.values()];
  const continued = new Map(
    [
      ...[...revisions.values()].map(({ hook }) => hook).filter(isByName),
      ...inForce.filter(({ file }) => file === undefined),
      ...inForce.filter(isByName),
    ].map(({ name, id }) => [name, id]),
  );
  const isInRegistry = (id: string): boolean => hooks.has(id) && hooks.get(id)?.file === undefined;
  return (hook) =>
    isByName(hook) ? { ...hook, id: continued.get(hook.name) ?? freeId(hook.id, isInRegistry) } : hook;
}
