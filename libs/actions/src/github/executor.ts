import { implementInCheckout } from '../../../checkouts/src/worker/in-checkout.js';
import { github } from './definition.js';
import { runOperation } from './run-operation.js';

export const githubExecutor = implementInCheckout(github, runOperation);
