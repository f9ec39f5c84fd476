import { isWorkspaceContextPath, listDefinitions, loadDefinitions } from '#hooks';
import { Workspace } from '#workspace';
import type { ReadContext } from './task-file.js';

/** The hooks in task files are checked against the secrets, roles and handlers of the workspace around this folder. */
export async function loadReadContext(): Promise<ReadContext> {
  const { root } = Workspace.around(process.cwd());
  const paths = (await listDefinitions(root)).filter(isWorkspaceContextPath);
  return { root, workspace: await loadDefinitions(root, paths), diagnostics: [] };
}
