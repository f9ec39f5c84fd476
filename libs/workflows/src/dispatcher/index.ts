export * from './stale-work.js';
