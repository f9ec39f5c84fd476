export * from './attention-log.js';
