export * from './frozen-paths.js';
export * from './paths.js';
export * from './policy.js';
export * from './refusals.js';
export * from './registries.js';
