import { firstCharacters, isJsonObject, jsonBytes, LIMITS, MissingDependency } from '#contracts';
import type { JsonObject } from '#contracts';
import { ActionFailure, clip, implement } from '#engine/worker';
import type { Attempt, Executor } from '#engine/worker';
import type { McpClients, ToolCall } from '#mcp';
import { mcp, modelAdvice } from './definition.js';

const BRIEF_CHARACTERS = 1000;

/** Connections are made on first use: the SDKs are large, and most workspaces never call a tool. */
export class McpPool {
  private clients?: McpClients;

  async open(): Promise<McpClients> {
    const { McpClients } = await import('#mcp');
    return (this.clients ??= new McpClients());
  }

  async close(): Promise<void> {
    await this.clients?.close();
  }
}

export function mcpExecutor(pool: McpPool): Executor {
  return {
    ...implement(mcp, async (input, attempt) => {
      const { modelId, models, values } = input;
      const { workspace, secrets, signal } = attempt;
      const model = modelId !== undefined && Object.hasOwn(models, modelId) ? models[modelId] : undefined;
      if (modelId !== undefined && !model) throw new MissingDependency(modelAdvice(modelId, models));

      const sdk = await import('#mcp');
      const clients = await pool.open();
      const where = { root: workspace.root, secrets: secrets.values };
      const tools = await clients.find(
        input.tools,
        await sdk.readServers(where, input.mcpServers),
        input.pool,
        signal,
      );
      const { calls, failure, ...answer } =
        model && modelId !== undefined
          ? await (
              await import('#mcp/model-loop')
            ).runModelLoop({ ...input, modelId, model }, tools, where, signal)
          : await sdk.callEach(tools, values, signal);

      const output = outputOf(calls, answer, attempt);
      if (failure !== undefined) throw new ActionFailure(failure, output);
      return output;
    }),
    close: () => pool.close(),
  };
}

/** Cuts come after redaction, since a part of a secret would not be masked. */
function outputOf(
  calls: ToolCall[],
  answer: { text?: string; usage?: JsonObject },
  { secrets }: Attempt,
): JsonObject {
  const last = calls.at(-1);
  const data =
    isJsonObject(last?.data) && jsonBytes(last.data) <= 2 * LIMITS.outputEdgeBytes ? last.data : undefined;
  return {
    text: clip(secrets.redact(answer.text ?? last?.text ?? '')),
    data,
    usage: answer.usage,
    calls: calls.slice(-100).map(({ server, tool, text, isError }) => ({
      ...{ server, tool, isError: isError || undefined },
      text: firstCharacters(secrets.redact(text), BRIEF_CHARACTERS),
    })),
  };
}
