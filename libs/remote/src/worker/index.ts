export { RepositoryCopy } from './repository-copy.js';
export * from './remote-worker.js';
