import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAI } from '@ai-sdk/openai';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { dynamicTool, generateText, jsonSchema, stepCountIs } from 'ai';
import type { LanguageModel, Tool } from 'ai';
import { messageOf, MissingDependency } from '#contracts';
import type { JsonObject, Model } from '#contracts';
import { argumentsFor, failureOf, refuseUnknownArguments } from './arguments.js';
import type { FoundTool, ToolCall } from './clients.js';
import { expand } from './servers.js';
import type { ServerContext } from './servers.js';

export interface LoopRequest {
  modelId: string;
  model: Model;
  prompt: string;
  /** The parameters that the hook sets. The model neither sees nor changes them. */
  values: JsonObject;
  maxSteps: number;
  temperature?: number;
  maxTokens?: number;
}

const KEY_VARIABLES = { anthropic: 'ANTHROPIC_API_KEY', openai: 'OPENAI_API_KEY' };

/** The model may recover from a tool's error, but not end on one. */
export async function runModelLoop(
  request: LoopRequest,
  tools: FoundTool[],
  where: ServerContext,
  signal: AbortSignal,
): Promise<{ calls: ToolCall[]; text: string; usage: JsonObject; failure?: string }> {
  const { prompt, values, maxSteps, temperature, maxTokens } = request;
  refuseUnknownArguments(tools, Object.keys(values));
  const calls: ToolCall[] = [];

  const offer = (tool: FoundTool): Tool => {
    const fixed = argumentsFor(tool, values);
    const { properties = {}, required = [] } = tool.schema;
    const open = {
      ...tool.schema,
      properties: Object.fromEntries(Object.entries(properties).filter(([name]) => !(name in fixed))),
      required: required.filter((name) => !(name in fixed)),
    };
    return dynamicTool({
      description: tool.description,
      inputSchema: jsonSchema(open as object),
      execute: async (input) => {
        const call = await tool
          .call({ ...(input as JsonObject), ...fixed }, signal)
          .catch((error: unknown) => ({
            server: tool.server,
            tool: tool.tool,
            text: messageOf(error),
            isError: true,
          }));
        calls.push(call);
        if (call.isError) throw new Error(call.text);
        return call.text;
      },
    });
  };

  const { text, steps, totalUsage } = await generateText({
    model: languageModel(request, where),
    tools: Object.fromEntries(tools.map((tool) => [modelToolName(tool, tools), offer(tool)])),
    stopWhen: stepCountIs(maxSteps),
    prompt,
    temperature,
    maxOutputTokens: maxTokens,
    abortSignal: signal,
  });
  const last = calls.at(-1);
  const isUnfinished = (steps.at(-1)?.toolCalls.length ?? 0) > 0;
  return {
    calls,
    text,
    usage: { inputTokens: totalUsage.inputTokens, outputTokens: totalUsage.outputTokens },
    failure: isUnfinished
      ? `the model had no answer after ${maxSteps} steps; see maxSteps`
      : last?.isError
        ? failureOf(last)
        : undefined,
  };
}

export function languageModel(
  { modelId, model }: Pick<LoopRequest, 'modelId' | 'model'>,
  where: ServerContext,
): LanguageModel {
  const [baseURL, given] = [model.baseUrl, model.apiKey].map((text) => text && expand(text, where));
  const name = model.model ?? modelId;
  if (model.provider === 'openai-compatible') {
    return createOpenAICompatible({ name: modelId, baseURL: baseURL ?? '', apiKey: given })(name);
  }
  const variable = KEY_VARIABLES[model.provider];
  const apiKey = given ?? process.env[variable];
  if (!apiKey)
    throw new MissingDependency(`model "${modelId}" needs ${variable} in the worker's environment`);
  return (model.provider === 'anthropic' ? createAnthropic : createOpenAI)({ baseURL, apiKey })(name);
}

/** Model providers take only short, plain names for tools. */
function modelToolName(tool: FoundTool, all: FoundTool[]): string {
  const plain = ({ tool: name }: FoundTool): string => name.replace(/[^\w-]/g, '_').slice(0, 60);
  const namesakes = all.filter((other) => plain(other) === plain(tool));
  return namesakes.length === 1 ? plain(tool) : `${plain(tool)}_${namesakes.indexOf(tool) + 1}`;
}
