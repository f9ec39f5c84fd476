export * from './git-server.js';
export * from './repository.controller.js';
