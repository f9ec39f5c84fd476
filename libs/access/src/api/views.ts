import { z } from 'zod';
import { TOKEN_LEVELS, TOKEN_STATUSES } from '#contracts';
import { time } from '#engine/api';

export const namedToken = z.object({
  name: z.string(),
  can: z.enum(TOKEN_LEVELS),
  status: z.enum(TOKEN_STATUSES),
  createdAt: time,
  createdBy: z.string().optional(),
  expiresAt: time.optional(),
  revokedAt: time.optional(),
  revokedBy: z.string().optional(),
});
export type NamedToken = z.infer<typeof namedToken>;

export const createdToken = namedToken.extend({
  token: z.string().describe('The secret. No other answer has it.'),
});

export const signIn = z.object({
  token: z.string().describe('It has the rights of the token that it was made from, and ends with it.'),
  expiresAt: time,
  name: z.string().optional().describe('Of the named token that it was made from.'),
  can: z.enum(TOKEN_LEVELS),
});
export type SignIn = z.infer<typeof signIn>;
