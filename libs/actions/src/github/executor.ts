import { implement } from '#worker';
import { github } from './definition.js';
import { runOperation } from './run-operation.js';

export { readGithub } from './polling/read-github.js';

export const githubExecutor = implement(github, runOperation);
