export * from './budget.js';
export * from './costs.js';
export * from './message.js';
export * from './owner.js';
export * from './session-facts.js';
export * from './session.js';
export * from './workplace.js';
