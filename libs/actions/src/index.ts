import type { Action } from '#contracts';
import type { ActionDefinition } from './action-definition.js';
import { agent } from './agent/definition.js';
import { command } from './command/definition.js';
import { createTask } from './create-task/definition.js';
import { custom } from './custom/definition.js';
import { deny } from './deny/definition.js';
import { emitEvent } from './emit-event/definition.js';
import { fileMove } from './file-move/definition.js';
import { git } from './git/definition.js';
import { github } from './github/definition.js';
import { http } from './http/definition.js';
import { mcp } from './mcp/definition.js';
import { notify } from './notify/definition.js';
import { postMessage } from './post-message/definition.js';
import { spawnAgent } from './spawn-agent/definition.js';
import { taskTransition } from './task-transition/definition.js';

export { defineAction } from './action-definition.js';
export type { ActionDefinition, WorkspaceContext } from './action-definition.js';
export { agentCall, callOf } from './agent/definition.js';
export type { AgentFields } from './agent/definition.js';
export { CLI_OPTIONS, currentCliOptions } from './agent/cli-options.js';
export { modelAdvice } from './mcp/definition.js';
export type { McpFields } from './mcp/definition.js';
export { HANDLER_EXTENSION } from './custom/definition.js';
export * as field from '#contracts/fields';

export const ACTIONS: ReadonlyMap<string, ActionDefinition> = new Map(
  [
    command,
    fileMove,
    createTask,
    taskTransition,
    spawnAgent,
    postMessage,
    emitEvent,
    custom,
    agent,
    mcp,
    git,
    github,
    http,
    deny,
    notify,
  ].map((definition) => [definition.type, definition as ActionDefinition]),
);

export function executorOf({ type, fields }: Action): string {
  return ACTIONS.get(type)?.runsAs?.(fields) ?? type;
}
