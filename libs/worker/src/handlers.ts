import { isJsonObject, jsonBytes, LIMITS, nestsDeeperThan } from '#contracts';
import type { Json, JsonObject } from '#contracts';
import type { Attempt } from './attempt.js';
import { clip } from './processes/output.js';

/** What a `custom` handler is given beside its params and a signal, wherever it runs. */
export function contextOf({
  variables,
  key,
  number,
  env,
}: Attempt): JsonObject & { idempotencyKey: string; attempt: number; env: Record<string, string> } {
  return { ...variables, idempotencyKey: key, attempt: number, env };
}

/** What it returned, as its action's output. */
export function outputOf(returned: Json | undefined, { secrets }: Attempt): JsonObject {
  if (returned === undefined) return {};
  if (nestsDeeperThan(returned, LIMITS.eventDepth))
    throw new Error(`its result nests deeper than ${LIMITS.eventDepth}`);
  const value = secrets.redact(returned);
  if (jsonBytes(value) <= 2 * LIMITS.outputEdgeBytes) return isJsonObject(value) ? value : { result: value };
  return { result: clip(typeof value === 'string' ? value : JSON.stringify(value)), truncated: true };
}
