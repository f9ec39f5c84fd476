import { AjvJsonSchemaValidator } from '@modelcontextprotocol/client/validators/ajv';
import { isJsonObject, suggestion } from '#contracts';
import type { Json, JsonObject } from '#contracts';
import type { FoundTool, ToolCall } from './clients.js';

const validator = new AjvJsonSchemaValidator();

/** No tool is called unless the values fit them all. Stops at the first tool that fails. */
export async function callEach(
  tools: FoundTool[],
  values: JsonObject,
  signal: AbortSignal,
): Promise<{ calls: ToolCall[]; failure?: string }> {
  refuseUnknownArguments(tools, Object.keys(values));
  const inputs = tools.map((tool) => {
    const input = argumentsFor(tool, values);
    const { errorMessage } = validator.getValidator(tool.schema as object)(input);
    if (errorMessage !== undefined) {
      throw new Error(
        `the parameters do not fit ${tool.server}/${tool.tool}: ${errorMessage.replace(/\bdata\/?/g, '').trim()}`,
      );
    }
    return { tool, input };
  });

  const calls: ToolCall[] = [];
  for (const { tool, input } of inputs) {
    const call = await tool.call(input, signal);
    calls.push(call);
    if (call.isError) return { calls, failure: failureOf(call) };
  }
  return { calls };
}

export function failureOf({ server, tool, text }: ToolCall): string {
  return `${server}/${tool} reported an error: ${text}`;
}

export function refuseUnknownArguments(tools: FoundTool[], names: string[]): void {
  const stray = names.find((name) => !tools.some((tool) => takes(tool, name)));
  if (stray === undefined) return;
  const known = [...new Set(tools.flatMap(({ schema }) => Object.keys(schema.properties ?? {})))];
  throw new Error(`no selected tool has a parameter "${stray}"${suggestion(stray, known)}`);
}

export function argumentsFor(tool: FoundTool, values: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(values).flatMap(([name, value = null]) =>
      takes(tool, name) ? [[name, asSchemaType(value, typesOf(tool.schema.properties?.[name]))]] : [],
    ),
  );
}

function takes({ schema }: FoundTool, name: string): boolean {
  return Object.hasOwn(schema.properties ?? {}, name) || Boolean(schema.additionalProperties);
}

function typesOf(schema: unknown): Json[] {
  if (!isJsonObject(schema)) return [];
  const variants = schema.anyOf ?? schema.oneOf;
  return [schema.type ?? [], Array.isArray(variants) ? variants.flatMap(typesOf) : []].flat();
}

/** A file's literal is always text. What cannot be converted is left for the schema to refuse. */
function asSchemaType(value: Json, types: Json[]): Json {
  if (typeof value !== 'string')
    return types.length === 1 && types[0] === 'string' && typeof value !== 'object' ? String(value) : value;
  if (types.length === 0 || types.includes('string')) return value;
  try {
    return JSON.parse(types.includes('boolean') ? value.toLowerCase() : value) as Json;
  } catch {
    return value;
  }
}
