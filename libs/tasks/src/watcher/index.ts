export * from './worktree-sweeper.js';
