export * from './executor.js';
export * from './landing.controller.js';
