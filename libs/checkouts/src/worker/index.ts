export * from './in-checkout.js';
export * from './task-worktree.js';
export * from './taskless-worktree.js';
