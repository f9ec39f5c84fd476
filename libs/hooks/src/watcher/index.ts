export * from './changes/change-watcher.js';
export * from './definitions/allow.controller.js';
export * from './definitions/definition-sync.js';
export * from './git/branches.js';
export * from './git/git-watcher.js';
