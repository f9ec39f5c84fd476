export * from './handed-hooks.js';
export * from './runners/events.js';
export * from './session-executor.js';
export * from './tools.controller.js';
export { scratchIn } from './scratch.js';
