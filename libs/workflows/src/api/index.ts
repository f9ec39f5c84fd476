export * from './routes.js';
export * from './views.js';
