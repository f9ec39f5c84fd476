export * from './github.controller.js';
