export * from './board.js';
export * from './execution.js';
export * from './execution-decisions.js';
export * from './hold.js';
export * from './message.js';
export * from './session.js';
export * from './task-decisions.js';
