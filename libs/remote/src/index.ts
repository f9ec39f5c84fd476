export * from './placement.js';
export * from './protocol.js';
