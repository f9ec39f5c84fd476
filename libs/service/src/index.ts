export { createLog, Log, throttled } from './log.js';
export { Startup } from './service.js';
export type { Service } from './service.js';
export { problemOf, sendProblem } from './problem.js';
