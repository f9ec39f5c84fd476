export * from './holds.js';
export * from './queue.js';
export * from './reverts.js';
export * from './run-results.js';
export * from './step-requests.js';
export * from './steps.js';
export * from './wait-in-queue.js';
export * from './step-action.js';
