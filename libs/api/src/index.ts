/** The HTTP API's definition. It loads zod and class-validator, so a client imports only types from it. */
export * from './all-routes.js';
export type * from './definition.js';
export * from './permissions.js';
export { PageQuery, parametersOf } from './query-parameters.js';
export * from './routes/access.js';
export * from './routes/events.js';
export * from './routes/executions.js';
export * from './routes/history.js';
export * from './routes/hooks.js';
export * from './routes/listeners.js';
export * from './routes/plan.js';
export * from './routes/questions.js';
export * from './routes/sessions.js';
export * from './routes/status.js';
export * from './routes/tasks.js';
export * from './routes/work.js';
export * from './routes/workflows.js';
export type { AgentEventBody } from './routes/agent-events.js';
