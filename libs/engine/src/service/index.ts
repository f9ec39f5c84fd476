export { bearerIn, tokenTest } from './bearer.js';
export { createLog, Log, logWriter, throttled } from './log.js';
export { Metrics } from './metrics.js';
export { Startup } from './service.js';
export type { Service } from './service.js';
export { problemOf, sendProblem } from './problem.js';
export { Wakeup } from './wakeup.js';
export { FileWakeup } from './file-wakeup.js';
export { serveStreams } from './streams.js';
