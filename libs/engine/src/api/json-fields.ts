import { z } from 'zod';
import { canonicalType, isJsonObject } from '#contracts';
import type { HooklineEvent, JsonObject } from '#contracts';
import { FORMATS } from './formats.js';
import type { Format } from './formats.js';
import { committed, event } from './views.js';
import type { Committed, Page } from './views.js';

export function matching({ pattern, rule }: Format): z.ZodString {
  return z.string(`must be ${rule}`).regex(pattern, `must be ${rule}`).describe(rule);
}

export const name = matching(FORMATS.name);
export const label = matching(FORMATS.label);
export const typePattern = matching(FORMATS.typePattern).transform(canonicalType);

/** Users' own data, which is passed on as it is. `z.record` would copy it, and drop a key named `__proto__`. */
export const data = z
  .custom<JsonObject>(isJsonObject, 'must be an object')
  .meta({ type: 'object', additionalProperties: true });

export const storedEvent = event as unknown as z.ZodType<HooklineEvent>;

export function pageOf<Item>(item: z.ZodType<Item>): z.ZodType<Page<Item>> {
  return z.object({ items: z.array(item), next: z.string().nullable() });
}

export function withEvents<View>(view: z.ZodType<View> & z.ZodObject): z.ZodType<Committed<View>> {
  return view.extend(committed) as z.ZodType as z.ZodType<Committed<View>>;
}

export const ifVersion = z
  .int()
  .optional()
  .describe(
    'The `version` that you saw. If there has been a change since, the command is refused as a `conflict`.',
  );
