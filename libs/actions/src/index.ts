import type { ActionDefinition } from './action-definition.js';
import { command } from './command/definition.js';
import { custom } from './custom/definition.js';
import { emitEvent } from './emit-event/definition.js';
import { fileMove } from './file-move/definition.js';
import { postMessage } from './post-message/definition.js';
import { spawnAgent } from './spawn-agent/definition.js';
import { taskTransition } from './task-transition/definition.js';

export type { ActionDefinition, Provisions } from './action-definition.js';
export { HANDLER_EXTENSION } from './custom/definition.js';
export * as field from './fields.js';

/** Every action type. Its executor is registered by the service that it names. */
export const ACTIONS: ReadonlyMap<string, ActionDefinition> = new Map(
  [command, fileMove, taskTransition, spawnAgent, postMessage, emitEvent, custom].map((definition) => [
    definition.type,
    definition as ActionDefinition,
  ]),
);
