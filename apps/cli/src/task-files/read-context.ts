import { isWorkspaceContextPath, listDefinitions, loadDefinitions } from '#hooks';
import { Workspace } from '#workspace';
import type { ReadContext } from './task-file.js';

export async function loadReadContext({ root } = Workspace.around(process.cwd())): Promise<ReadContext> {
  const paths = (await listDefinitions(root)).filter(isWorkspaceContextPath);
  return { root, workspace: await loadDefinitions(root, paths), diagnostics: [] };
}
