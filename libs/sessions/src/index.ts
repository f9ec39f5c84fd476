export * from './budget.js';
export * from './costs.js';
export * from './message.js';
export * from './owner.js';
export { describeLimit } from './run-plan.js';
export * from './session-facts.js';
export * from './session.js';
export * from './usage-limits.js';
export * from './workplace.js';
