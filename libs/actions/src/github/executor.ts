import { implement } from '#engine/worker';
import { github } from './definition.js';
import { runOperation } from './run-operation.js';

export { readGithub } from '../../../github/src/git-worker/read-github.js';

export const githubExecutor = implement(github, runOperation);
