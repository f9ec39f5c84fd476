export { findingsOf } from './inspect.js';
export { readChanges } from './read-changes.js';
export type { ChangesPage, ChangesRequest } from './read-changes.js';
export { refusalsIn } from './refusals.js';
export { secretsIn } from './secrets.js';
export type { Work } from './refusals.js';
