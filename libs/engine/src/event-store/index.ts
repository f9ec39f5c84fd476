export * from './lag-metrics.js';
export * from './maintenance.js';
export * from './projector.js';
export * from './read-models.js';
export * from './rebuilder.js';
export * from './relay.js';
export * from './tables.js';
