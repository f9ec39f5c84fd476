import { field } from '#actions';
import type { WorkspaceContext } from '#actions';
import { HOOK_POINTS } from '#contracts';
import type { AttachedHooks } from '#contracts';
import { actionEntries, readActions } from './action-entry.js';
import { hookAt } from './ids.js';
import type { Path, SourceFile } from './source-file.js';

export interface Owner {
  kind: keyof typeof HOOK_POINTS;
  subject: string;
}

export function readAttachedHooks(
  file: SourceFile,
  written: unknown,
  path: Path,
  { kind, subject }: Owner,
  workspace: WorkspaceContext,
): AttachedHooks {
  const points = Object.entries(HOOK_POINTS[kind]);
  const shape = field.mapping(
    Object.fromEntries(points.map(([point]) => [point, actionEntries.default([])])),
  );
  const lists = file.check(shape, written, path) ?? {};
  return Object.fromEntries(
    points.map(([point, type]) => {
      const actions = readActions(file, lists[point] ?? [], [...path, point], {
        workspace,
        isDataKnown: true,
      });
      return [type, hookAt(`${kind}:${subject}`, point, actions)];
    }),
  );
}
