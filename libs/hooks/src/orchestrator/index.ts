import type { Part } from '#engine/http';
import { AuthoringHandlers } from './authoring-handlers.js';
import { CurrentDefinitions } from './current-definitions.js';
import { DefinitionsAtEvent } from './definitions-at-event.js';
import { ExecutionHandlers } from './execution-handlers.js';
import { ExecutionViews } from './execution-views.js';
import { HookHandlers } from './hook-handlers.js';
import { HookRuns } from './hook-runs.js';
import { ListenerHandlers } from './listener-handlers.js';
import { WorkHandlers } from './work-handlers.js';

export const HOOKS_PART: Part = {
  handlers: [AuthoringHandlers, ExecutionHandlers, HookHandlers, ListenerHandlers, WorkHandlers],
  providers: [CurrentDefinitions, ExecutionViews, HookRuns],
  background: [DefinitionsAtEvent],
};

export * from './current-definitions.js';
export * from './definitions-at-event.js';
export * from './execution-views.js';
export * from './hook-runs.js';
export * from './hook-views.js';
export * from './listener-handlers.js';
