export * from './plan-routes.js';
export * from './routes.js';
export * from './views.js';
