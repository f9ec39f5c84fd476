export * from './question-routes.js';
export * from './routes.js';
export * from './views.js';
