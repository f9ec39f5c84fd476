export * from './activity.js';
export * from './routes.js';
export * from './views.js';
