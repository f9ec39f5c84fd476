import { z } from 'zod';
import {
  agentAdvice,
  CALL_ROLE,
  canonicalRole,
  findAgent,
  localAgentName,
  PERMISSIONS,
  runnerAdvice,
  runnerOf,
  suggestion,
} from '#contracts';
import type { AgentCall } from '#contracts';
import { blankable, keyword, mapping, name, text, word } from '#contracts/fields';
import { defineAction } from '../action-definition.js';
import type { WorkspaceContext } from '../action-definition.js';
import { selectedTools } from '../mcp/selected-tools.js';
import { CLI_OPTIONS, cliOptions, currentCliOptions } from './cli-options.js';

export const CALL_FIELDS = {
  prompt: text.optional(),
  arguments: text.optional(),
  role: word.pipe(name).transform(canonicalRole).optional(),
  runner: word.transform((value) => value.toLowerCase()).optional(),
  model: blankable(word),
  permissions: keyword(PERMISSIONS).optional(),
  selectedTools: selectedTools.optional(),
  cliOptions: cliOptions.optional(),
};

export const NAMING_FIELDS = {
  agentId: blankable(
    word.pipe(
      z.string().regex(/^((local|file|background):)?[^:/]+$/i, 'must be local:NAME or background:RUNNER'),
    ),
  ),
  agentName: blankable(word),
  agentType: blankable(keyword(['local', 'background'])),
};

export type AgentFields = z.output<z.ZodObject<typeof CALL_FIELDS & typeof NAMING_FIELDS>> & {
  command?: string;
};

export const agentCall = z.strictObject({
  ...Object.fromEntries(
    ['runner', 'agent', 'mention', 'arguments', 'model'].map((key) => [key, z.string().optional()]),
  ),
  permissions: z.enum(PERMISSIONS).optional(),
  tools: z.array(z.strictObject({ server: z.string(), tool: z.string() })).optional(),
  cliOptions: cliOptions.optional(),
}) as z.ZodType<AgentCall>;

export const agent = defineAction({
  type: 'agent',
  service: 'agent-spawner',
  runsRemotely: () => true,
  repeatable: false,
  isRecorded: true,
  fields: mapping({ command: word, ...CALL_FIELDS }) as z.ZodType<AgentFields>,
  render: (fields, renderer) => {
    const { role = CALL_ROLE, prompt = '' } = fields;
    const call = callOf(fields);
    return {
      role,
      prompt: renderer.text(prompt) || undefined,
      call: {
        ...call,
        arguments: renderer.text(call.arguments ?? ''),
        cliOptions: call.cliOptions && renderer.data(currentCliOptions(call.cliOptions)),
      },
    };
  },
  warn: warnOfCall,
});

export function callOf(fields: AgentFields): AgentCall {
  const {
    command = '',
    agentId,
    agentName,
    agentType,
    runner,
    model,
    permissions,
    selectedTools: tools,
    cliOptions,
  } = fields;
  const [, slash, rest] = /^(?:\/([\w.:-]+)(?:\s+|$))?(.*)$/s.exec(command) ?? [];
  const call: AgentCall = {
    ...{ runner, model, permissions, cliOptions },
    tools: tools?.length ? tools : undefined,
    arguments: [rest, fields.arguments].filter(Boolean).join(' '),
  };
  if (slash !== undefined) return { ...call, agent: slash, mention: `/${slash}` };

  const named = agentId ?? agentName;
  if (named === undefined) return call;
  const bare = localAgentName(named).replace(/^background:/i, '');
  // Every agent runs in a CLI, so an id that names a file means that file, whatever the type says.
  const isFile = /^(local|file):/i.test(named);
  if (!isFile && (agentType ?? (/^background:/i.test(named) ? 'background' : 'local')) === 'background')
    return { ...call, runner: bare.toLowerCase() };
  return { ...call, agent: bare, mention: agentId === undefined ? `@${bare}` : undefined };
}

export function warnOfCall(
  fields: AgentFields,
  { config, agents }: WorkspaceContext,
): { field: string; message: string } | undefined {
  const { agent: named, mention, runner, cliOptions = {} } = callOf(fields);
  const { role = CALL_ROLE } = fields;
  if (named !== undefined && mention === undefined && !findAgent(agents, named)) {
    return { field: 'agentId', message: `this action will fail: ${agentAdvice(agents, named)}` };
  }
  if (!runnerOf(config, role, runner)) {
    const lack =
      runner === undefined
        ? runnerAdvice(role)
        : `there is no runner "${runner}"${suggestion(runner, Object.keys(config.runners))}`;
    return { field: 'runner', message: `this action will fail: ${lack}` };
  }
  const idle = CLI_OPTIONS.idle.filter((option) => option in cliOptions);
  if (idle.length > 0)
    return {
      field: 'cliOptions',
      message: `no agent CLI has a flag for ${idle.join(' or ')}, so that has no effect`,
    };
  return undefined;
}
