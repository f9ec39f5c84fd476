/** The part of a worker that needs no Nest, for the SDK. */
export type { Attempt, Executor } from './attempt.js';
export { contextOf, outputOf } from './handlers.js';
export { Worker } from './worker.js';
