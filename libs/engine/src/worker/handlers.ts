import { isJsonObject, jsonBytes, LIMITS, nestsDeeperThan } from '#contracts';
import type { Json, JsonObject } from '#contracts';
import type { Attempt } from './attempt.js';
import { clip } from './processes/output.js';
import { TAG_VARIABLE } from './processes/process-tree.js';

export function contextOf({
  variables,
  key,
  number,
  env,
}: Attempt): JsonObject & { idempotencyKey: string; attempt: number; env: Record<string, string> } {
  // What a handler starts keeps the handler's own tag, and is stopped with the handler.
  const untagged = Object.fromEntries(Object.entries(env).filter(([name]) => name !== TAG_VARIABLE));
  return { ...variables, idempotencyKey: key, attempt: number, env: untagged };
}

export function outputOf(returned: Json | undefined, { secrets }: Attempt): JsonObject {
  if (returned === undefined) return {};
  if (nestsDeeperThan(returned, LIMITS.eventDepth))
    throw new Error(`its result nests deeper than ${LIMITS.eventDepth}`);
  const value = secrets.redact(returned);
  if (jsonBytes(value) <= 2 * LIMITS.outputEdgeBytes) return isJsonObject(value) ? value : { result: value };
  return { result: clip(typeof value === 'string' ? value : JSON.stringify(value)), truncated: true };
}
