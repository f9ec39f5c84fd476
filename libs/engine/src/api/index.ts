export * from './definition.js';
export * from './formats.js';
export * from './json-fields.js';
export * from './permissions.js';
export * from './query-parameters.js';
export * from './routes.js';
export * from './schemas.js';
export * from './views.js';
