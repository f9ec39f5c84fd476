import type { Part } from '../../../engine/src/http/api-module.js';
import { AuthoringHandlers } from './authoring-handlers.js';
import { CurrentDefinitions } from './current-definitions.js';
import { ExecutionHandlers } from './execution-handlers.js';
import { ExecutionViews } from './execution-views.js';
import { HookHandlers } from './hook-handlers.js';
import { HookRuns } from './hook-runs.js';
import { ListenerHandlers } from './listener-handlers.js';
import { WorkHandlers } from './work-handlers.js';
import { DefinitionsAtEvent } from './definitions-at-event.js';

export const HOOKS_PART: Part = {
  handlers: [AuthoringHandlers, ExecutionHandlers, HookHandlers, ListenerHandlers, WorkHandlers],
  providers: [CurrentDefinitions, ExecutionViews, HookRuns],
  background: [DefinitionsAtEvent],
};
