export { Git, GitError } from './git.js';
export { Worktree } from './worktree.js';
export { GitHooks, readNote } from './git-hooks.js';
export type { Note } from './git-hooks.js';
export { githubToken, repositoryOf } from './github-access.js';
