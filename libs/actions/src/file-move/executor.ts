import { implement } from '#engine/worker';
import { fileMove } from './definition.js';
import { moveFiles } from './move-files.js';

export const fileMoveExecutor = implement(fileMove, async (request, { workspace, number }) => ({
  moved: await moveFiles(workspace.root, { ...request, resumed: number > 1 }),
}));
