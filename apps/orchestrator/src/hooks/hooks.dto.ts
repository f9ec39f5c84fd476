import { HooklineError, isJsonObject, LIMITS } from '#contracts';
import type { JsonObject } from '#contracts';
import { Data, Label } from '../http/validation.js';

export class RunHookBody {
  /** A past event to run it with. `data` and `subject` then replace that event's. */
  @Label('optional') eventId?: string;
  @Label('optional') subject?: string;
  @Data() data?: JsonObject;
}

export function readDefinition(body: unknown): JsonObject {
  if (isJsonObject(body)) return body;
  throw new HooklineError('invalid-request', 'the body must be a JSON object');
}

/** A list, `{ hooks }` with a list, or one hook. */
export function readEntries(body: unknown): unknown[] {
  const listed = isJsonObject(body) && 'hooks' in body ? body.hooks : body;
  const entries: unknown[] = Array.isArray(listed) ? listed : [readDefinition(listed)];
  if (entries.length > LIMITS.hooks)
    throw new HooklineError('too-large', `an import is limited to ${LIMITS.hooks} hooks`);
  return entries;
}
