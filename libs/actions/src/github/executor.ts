import { implementInCheckout } from '#checkouts/worker';
import { github } from './definition.js';
import { runOperation } from './run-operation.js';

export * from './branch-rules.js';
export * from './client.js';
export * from './failures.js';
export * from './merge-queue.js';
export * from './operations.js';
export * from './run-operation.js';

export const githubExecutor = implementInCheckout(github, runOperation);
