export { ActionFailure, implement, workplaceOf } from './attempt.js';
export type { Attempt, Executor } from './attempt.js';
export { childEnvironment } from './processes/environment.js';
export { clip, Ends } from './processes/output.js';
export { killTree } from './processes/kill-tree.js';
export { runProcess } from './processes/run-process.js';
export { Stopped } from './perform.js';
export { WorkerModule } from './worker.module.js';
export { contextOf, outputOf } from './handlers.js';
