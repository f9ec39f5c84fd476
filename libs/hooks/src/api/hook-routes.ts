import { z } from 'zod';
import { ACCESS_KINDS } from '#contracts/sandbox';
import { data, FORMATS, label, Matching, pageOf, PageQuery, withEvents } from '#engine/api';
import type { RouteTable } from '#engine/api';
import { fileDiagnostic, testResult, toolServer, validation, variable } from './authoring-views.js';
import { hookChange, hookDetail, hookSummary, importedHook, savedHook } from './views.js';

/** The registry checks a definition's keys, by the same rules as for a hooks file. */
const definition = data.describe('A hook, as in a hooks file.');

const runHookBody = z
  .strictObject({
    /** A past event to run the hook with. `data` and `subject` then replace that event's. */
    eventId: label.optional(),
    subject: label.optional(),
    data: data.optional(),
  })
  .meta({ id: 'RunHookBody' });
export type RunHookBody = z.infer<typeof runHookBody>;

export class VariablesQuery {
  @Matching(FORMATS.typePattern, { required: true }) trigger!: string;
}

export class IfVersionQuery {
  @Matching(
    { pattern: /^[1-9]\d{0,8}$/, rule: 'the version that the hook is expected to have' },
    { convert: Number },
  )
  ifVersion?: number;
}

const validateBody = z.strictObject({
  content: z.string().describe('The text of a hooks file, or of one hook.'),
  hook: label
    .optional()
    .describe('The name or id of the hook that it is to replace. Its name is then checked too.'),
  isNew: z.boolean().optional().describe('It is to be created. Its name is then checked too.'),
});

export const HOOK_ROUTES = {
  'POST /v1/definitions/accept': {
    operation: 'Hooks.accept',
    summary: "Put the checkout's definition files in force",
    allow: 'admin',
    answer: withEvents(
      z.object({
        files: z.array(z.string()).describe('The files that changed in force.'),
        pending: z.boolean().describe('The watcher has not taken them yet.'),
      }),
    ),
  },
  'POST /v1/sandbox/allow': {
    operation: 'Sandbox.allow',
    summary:
      "Let a task's code reach one more thing, by adding it to config.yaml; what waited for it goes on",
    allow: 'admin',
    body: z
      .strictObject({ kind: z.enum(ACCESS_KINDS), value: z.string().max(4096) })
      .meta({ id: 'AllowBody' }),
    answer: z.object({
      kind: z.enum(ACCESS_KINDS),
      value: z.string(),
      file: z.string(),
      changed: z.boolean().describe('False if the file allowed it already.'),
      pending: z.boolean().describe('The file is not in force yet.'),
    }),
  },
  'GET /v1/hooks': {
    operation: 'Hooks.list',
    summary: 'List the hooks in force',
    allow: 'any-token',
    query: PageQuery,
    answer: pageOf(hookSummary),
  },
  'POST /v1/hooks': {
    operation: 'Hooks.create',
    summary: 'Create a hook',
    allow: 'admin',
    body: definition,
    largeBody: true,
    status: 201,
    answer: withEvents(savedHook),
  },
  'POST /v1/hooks/import': {
    operation: 'Hooks.import',
    summary: 'Create or replace hooks; a faulty entry stops no other',
    allow: 'admin',
    uncheckedBody: z.array<z.ZodType>(definition),
    answer: z.object({ items: z.array(importedHook) }),
  },
  // Not under `hooks/`, where it would hide a hook that is named so.
  'GET /v1/hooks-export': {
    operation: 'Hooks.export',
    summary: 'Export every hook, in a form that an import or a hooks file takes',
    allow: 'any-token',
    answer: z.array(definition),
  },
  'GET /v1/hooks/:id': {
    operation: 'Hooks.get',
    summary: 'Read a hook, by name or id',
    allow: 'any-token',
    answer: hookDetail,
  },
  'GET /v1/hooks/:id/history': {
    operation: 'Hooks.history',
    summary: "List a hook's versions and switches",
    allow: 'any-token',
    answer: pageOf(hookChange),
  },
  'PATCH /v1/hooks/:id': {
    operation: 'Hooks.edit',
    summary: 'Replace some keys of a hook; of one from a file, only `enabled`',
    allow: 'admin',
    query: IfVersionQuery,
    body: definition,
    largeBody: true,
    answer: withEvents(savedHook),
  },
  'DELETE /v1/hooks/:id': {
    operation: 'Hooks.delete',
    summary: 'Delete a hook that is in no file',
    allow: 'admin',
    query: IfVersionQuery,
    answer: withEvents(z.object({ id: z.uuid() })),
  },
  'POST /v1/hooks/:id/run': {
    operation: 'Hooks.run',
    summary: 'Run a hook, with given data or a past event',
    allow: 'admin',
    body: runHookBody,
    answer: withEvents(z.object({ id: z.uuid(), name: z.string() })),
  },
} satisfies RouteTable;

export const AUTHORING_ROUTES = {
  'POST /v1/hooks/validate': {
    operation: 'Authoring.validate',
    summary: 'Check hooks against the configuration in force, and save nothing',
    allow: 'admin',
    body: validateBody,
    largeBody: true,
    answer: validation,
  },
  'GET /v1/diagnostics': {
    operation: 'Authoring.diagnostics',
    summary: "List the errors and warnings of the workspace's definition files",
    allow: 'any-token',
    answer: pageOf(fileDiagnostic),
  },
  'POST /v1/hooks/test': {
    operation: 'Authoring.test',
    summary: "Run test cases on the hooks of the workspace's files, with no effect",
    allow: 'admin',
    body: z.strictObject({ content: z.string().describe('The text of a test file.') }),
    largeBody: true,
    answer: pageOf(testResult),
  },
  'GET /v1/events/:id/test-case': {
    operation: 'Authoring.testCase',
    summary: "Make a test case of an event, and of what the hooks of the workspace's files now do for it",
    allow: 'any-token',
    answer: data.describe('A case, as in a test file.'),
  },
  'GET /v1/variables': {
    operation: 'Authoring.variables',
    summary: "List a trigger's variables",
    allow: 'any-token',
    query: VariablesQuery,
    answer: pageOf(variable),
  },
  'GET /v1/mcp-tools': {
    operation: 'Authoring.tools',
    summary: "Connect to the workspace's MCP servers, and list their tools",
    allow: 'admin',
    answer: pageOf(toolServer),
  },
} satisfies RouteTable;
