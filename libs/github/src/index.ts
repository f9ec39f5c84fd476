export { chainPullRequestOf } from './chain-pull-request.js';
export * from './pull-request-state.js';
export * from './wait-on-pull-request.js';
export { strategyAdvice } from './readiness.js';
