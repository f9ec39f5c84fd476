import { suggestion } from '#contracts';
import type { Config, JsonObject, SelectedTool } from '#contracts';
import {
  amount,
  blankable,
  addFieldIssue,
  count,
  data,
  keyword,
  list,
  mapping,
  text,
  word,
} from '#contracts/fields';
import { defineAction } from '../action-definition.js';
import { selectedTools } from './selected-tools.js';

export type McpFields = {
  tools: SelectedTool[];
  arguments: JsonObject;
  /** Arguments that are passed as written, and not rendered. */
  literals: Record<string, string>;
  modelId?: string;
  prompt?: string;
  maxSteps: number;
  temperature?: number;
  maxTokens?: number;
};

type Settings = Pick<Config, 'mcpServers' | 'models'> & { pool: number };

const parameterMapping = mapping({
  toolParam: word,
  source: keyword(['context', 'literal', 'template']),
  value: text,
}).refine(({ source, value }) => source !== 'context' || /^[$\s{]*[A-Za-z_][\w.-]*[\s}]*$/.test(value), {
  path: ['value'],
  error: "must be a variable's name, such as taskId",
});

const fields = mapping({
  selectedTools: selectedTools.default([]),
  serverId: blankable(word),
  serverName: text.optional(),
  toolName: blankable(word),
  toolDisplayName: text.optional(),
  parameterMappings: list(parameterMapping).default([]),
  arguments: data.default({}),
  modelId: blankable(word),
  prompt: blankable(text),
  maxSteps: count(1, 100).default(10),
  temperature: amount(0, 2).optional(),
  maxTokens: count(1, 10_000_000).optional(),
}).transform((given, context): McpFields => {
  const {
    selectedTools: selected,
    serverId: server,
    toolName: tool,
    parameterMappings,
    modelId,
    prompt,
  } = given;
  const tools = selected.length === 0 && server && tool ? [{ server, tool }] : selected;
  if (tools.length === 0)
    return addFieldIssue(context, 'selectedTools', 'is missing; give it, or "serverId" and "toolName"');
  if (modelId !== undefined && prompt === undefined)
    return addFieldIssue(context, 'prompt', 'is needed with "modelId"');

  const [templates, literals] = [{ ...given.arguments }, {} as Record<string, string>];
  for (const { toolParam, source, value } of parameterMappings) {
    if (source === 'literal') literals[toolParam] = value;
    else templates[toolParam] = source === 'context' ? `{{${value.replace(/[$\s{}]/g, '')}}}` : value;
  }
  const { maxSteps, temperature, maxTokens } = given;
  return { tools, arguments: templates, literals, modelId, prompt, maxSteps, temperature, maxTokens };
});

export const mcp = defineAction({
  type: 'mcp',
  service: 'agent-spawner',
  repeatable: false,
  isRecorded: false,
  timeout: { usual: 30_000, least: 1000, most: 300_000 },
  fields,
  settings: ({ mcpServers, models, limits }): Settings => ({ mcpServers, models, pool: limits.mcpCalls }),
  render: ({ arguments: templates, literals, prompt = '', ...rest }, renderer) => ({
    ...(rest as typeof rest & Settings),
    values: { ...renderer.data(templates), ...literals },
    prompt: renderer.text(prompt),
  }),
  warn: ({ modelId, prompt, arguments: templates, literals }, { config }) => {
    if (modelId !== undefined && !Object.hasOwn(config.models, modelId))
      return { field: 'modelId', message: `this action will fail: ${modelAdvice(modelId, config.models)}` };
    if (
      modelId === undefined &&
      prompt !== undefined &&
      Object.keys({ ...templates, ...literals }).length === 0
    )
      return {
        field: 'prompt',
        message: 'with no "modelId" nothing reads this prompt, and each tool is called with no arguments',
      };
    return undefined;
  },
});

export function modelAdvice(modelId: string, models: Config['models']): string {
  return `there is no model "${modelId}"${suggestion(modelId, Object.keys(models)) || '; describe it under "models" in .hookline/config.yaml'}`;
}
