import { implement } from '#engine/worker';
import { github } from './definition.js';
import { runOperation } from './run-operation.js';

export const githubExecutor = implement(github, runOperation);
