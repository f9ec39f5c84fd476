export * from './event-routes.js';
export * from './routes.js';
export * from './views.js';
