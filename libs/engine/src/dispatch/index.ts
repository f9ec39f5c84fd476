export * from './dispatch.js';
export * from './dispatcher.controller.js';
export * from './dispatcher.service.js';
export * from './job.js';
