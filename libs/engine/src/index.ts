export * from './attempt-lease.js';
export * from './attempts.js';
export * from './decider.js';
export * from './execution-decisions.js';
export * from './execution.js';
export * from './guard-failures.js';
