export * from './command-runner.js';
export * from './job-control.js';
export * from './snapshots.js';
export * from './steps.js';
export * from './stream-reads.js';
export * from './stream-versions.js';
