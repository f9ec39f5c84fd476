export { branchClash, checkoutOf, createBranch, moveBranch, setRef, tipOf, tipOfTarget } from './branches.js';
export {
  changesIn,
  operationInProgress,
  pathList,
  requireNoOperationInProgress,
  statIn,
} from './checkout-state.js';
export { commitPaths, syncIndex } from './commit-paths.js';
export { refuseConflictMarkers } from './conflict-markers.js';
export { diffOf } from './diff.js';
export { Git, GitError } from './git.js';
export { GitHooks } from './git-hooks.js';
export { githubToken, repositoryOf } from './github-access.js';
export { commitTree, mergeTree } from './merge-commit.js';
export type { NewCommit } from './merge-commit.js';
export { hasMergeHooks, HookRefusal, runMergeHooks } from './merge-hooks.js';
export { obstacleToMove, pathsOfObstacle } from './move-obstacles.js';
export { readNote } from './notes.js';
export type { Note } from './notes.js';
export { fixedForRemote, NO_PERSONAL_EXCLUDES } from './settings.js';
