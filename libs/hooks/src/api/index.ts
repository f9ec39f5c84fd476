export * from './authoring-views.js';
export * from './execution-routes.js';
export * from './hook-routes.js';
export * from './listener-routes.js';
export * from './views.js';
export * from './work-routes.js';
