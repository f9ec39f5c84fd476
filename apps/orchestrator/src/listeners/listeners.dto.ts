import { z } from 'zod';
import { canonicalType, EVENT_TYPE_PATTERN } from '#contracts';

const holder = z
  .string()
  .regex(/^[\w-]{1,100}$/)
  .describe('Names one running copy of the listener.');
const position = z.int().nonnegative();

export const typePattern = z
  .string()
  .regex(EVENT_TYPE_PATTERN, 'must be an event type, or a pattern such as task:*')
  .transform(canonicalType);

export const pull = z.strictObject({
  holder,
  types: z.array(typePattern).min(1).max(100),
  from: z.enum(['now', 'beginning']).optional(),
  wait: z.boolean().default(true),
});

export const acknowledgement = z.strictObject({
  holder,
  position: position.optional(),
  replayed: z.array(position).max(1000).optional(),
  parked: z.strictObject({ position, error: z.string().max(2000) }).optional(),
  leaving: z.boolean().optional(),
});
