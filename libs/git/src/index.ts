export { Git, GitError } from './git.js';
export { withLock } from './lock.js';
export { Worktree } from './worktree.js';
