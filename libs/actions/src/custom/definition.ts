import { basename } from 'node:path';
import { z } from 'zod';
import { handlerQueue, nearest } from '#contracts';
import type { FileContent } from '#contracts';
import { addFieldIssue, data, flag, mapping, word } from '#contracts/fields';
import { defineAction } from '../action-definition.js';
import type { WorkspaceContext } from '../action-definition.js';
import { CALL_FIELDS, NAMING_FIELDS, warnOfCall } from '../agent/definition.js';

export const HANDLER_EXTENSION = '.mjs';

const HANDLERS = '.hookline/handlers/';
const SELF_CONTAINED_MODULES =
  /^(node:)?(assert|buffer|crypto|events|https?|path|stream|timers|url|util|zlib)(\/|$)/;

const handler = word.pipe(
  z
    .string()
    .regex(
      /^\w[\w.-]{0,99}$/,
      'must be the name of a file in .hookline/handlers, without its folder and .mjs',
    ),
);

const fields = mapping({
  handler: handler.optional(),
  params: data.optional(),
  remote: flag.optional(),
  ...NAMING_FIELDS,
  ...CALL_FIELDS,
}).superRefine(({ handler, params, remote, ...call }, context) => {
  const [stray] = Object.entries(call).flatMap(([key, value]) => (value === undefined ? [] : key));
  if (handler !== undefined) {
    if (stray !== undefined)
      addFieldIssue(context, stray, 'is for an agent, and cannot stand beside "handler"');
  } else if (call.agentId === undefined && call.agentName === undefined) {
    addFieldIssue(context, 'handler', 'is missing; give it, or "agentId" to call an agent');
  } else if (remote !== undefined) {
    addFieldIssue(context, 'remote', 'is for a handler');
  } else if (params !== undefined) {
    addFieldIssue(context, 'params', 'is for a handler; an agent takes "arguments"');
  } else if (
    call.agentId === undefined &&
    !/^[A-Za-z\d]([A-Za-z\d-]*[A-Za-z\d])?$/.test(call.agentName ?? '')
  ) {
    addFieldIssue(
      context,
      'agentName',
      'must be letters, digits and inner hyphens; for any other name use agentId: local:NAME',
    );
  }
});

export const custom = defineAction({
  type: 'custom',
  service: 'command-worker',
  repeatable: false,
  isRecorded: false,
  fields,
  runsAs: ({ handler }) => (handler === undefined ? 'agent' : undefined),
  sources: ({ handler = '' }, files) => sourcesOf(handler, files),
  runsRemotely: ({ handler = '', remote }, files) => remote ?? isSelfContained(sourcesOf(handler, files)),
  render: ({ handler = '', params = {}, ...given }, renderer) => ({
    handler,
    params: renderer.data(params),
    sources: (given as { sources?: Record<string, string> }).sources,
  }),
  elsewhere: ({ handler = '' }, workspace) => {
    const advice = handler && missingHandler(handler, workspace);
    return advice ? { queue: handlerQueue(handler), advice } : undefined;
  },
  warn: ({ handler, ...call }, workspace) => {
    if (handler === undefined) return warnOfCall(call, workspace);
    const lack = missingHandler(handler, workspace);
    return lack === undefined ? undefined : { field: 'handler', message: `this action will wait: ${lack}` };
  },
});

function sourcesOf(handler: string, files: ReadonlyMap<string, FileContent>): Record<string, string> {
  const sources = new Map<string, string>();
  const add = (path: string): void => {
    const content = files.get(path);
    if (!content || sources.has(path.slice(HANDLERS.length))) return;
    const text =
      'text' in content ? content.text : `throw new Error(${JSON.stringify(`${path}: ${content.error}`)});`;
    sources.set(path.slice(HANDLERS.length), text);
    for (const other of files.keys())
      if (other.startsWith(HANDLERS) && text.includes(basename(other))) add(other);
  };
  add(HANDLERS + handler + HANDLER_EXTENSION);
  return Object.fromEntries(sources);
}

/** A handler that could read a file, start a program or need a package is taken to need the user's checkout. */
function isSelfContained(sources: Record<string, string>): boolean {
  const text = Object.values(sources).join('\n');
  const imported = Array.from(text.matchAll(/\b(?:from|import)\s*['"]([^'"]+)/g), ([, name = '']) => name);
  return (
    !/\bimport\s*\(|getBuiltinModule/.test(text) &&
    imported.every(
      (name) => SELF_CONTAINED_MODULES.test(name) || (name.startsWith('./') && name.slice(2) in sources),
    )
  );
}

function missingHandler(handler: string, { handlers }: WorkspaceContext): string | undefined {
  if (handlers.includes(handler)) return undefined;
  const likely = nearest(handler.replace(HANDLER_EXTENSION, ''), handlers);
  const advice =
    likely === undefined
      ? `add .hookline/handlers/${handler}${HANDLER_EXTENSION}, or serve it with the SDK`
      : `did you mean "${likely}"?`;
  return `there is no handler "${handler}"; ${advice}`;
}
