import parseDuration from 'parse-duration';
import { z } from 'zod';
import { DEFAULT_TOKEN_LIFE, TOKEN_LEVELS } from '#contracts';
import { name, pageOf, PageQuery, withEvents } from '#engine/api';
import type { RouteTable } from '#engine/api';
import { createdToken, namedToken, signIn } from './views.js';

const YEAR_MS = 365.25 * 24 * 3_600_000;
const LIFE_RULE = 'must be "never", or a span from 1s to 10y such as 12h or 90d';

/** In milliseconds. */
const life = z
  .string(LIFE_RULE)
  .trim()
  .toLowerCase()
  .max(100, LIFE_RULE)
  .regex(/^(never|(\d+(\.\d+)? ?[a-z]+ ?)+)$/, LIFE_RULE)
  .transform((span) => (span === 'never' ? undefined : parseDuration(span)))
  .pipe(
    z
      .number(LIFE_RULE)
      .min(1000, LIFE_RULE)
      .max(10 * YEAR_MS, LIFE_RULE)
      .optional(),
  );

const createTokenBody = z
  .strictObject({
    name,
    can: z.enum(TOKEN_LEVELS),
    expires: life.prefault(DEFAULT_TOKEN_LIFE).describe('A span such as 12h, or "never".'),
  })
  .meta({ id: 'CreateTokenBody' });
export type CreateTokenBody = z.infer<typeof createTokenBody>;

export const ACCESS_ROUTES = {
  'POST /v1/sign-in': {
    operation: 'SignIn.signIn',
    summary: "Trade a dashboard link's code, a named token or the admin token for a browser's token",
    allow: 'signed',
    body: z.strictObject({ code: z.string() }).meta({ id: 'SignInBody' }),
    answer: signIn,
  },
  'POST /v1/sign-in-codes': {
    operation: 'SignIn.linkCode',
    summary: 'Trade a named token or the admin token for the code of a dashboard link',
    allow: 'signed',
    body: z.strictObject({ token: z.string() }).meta({ id: 'SignInCodeBody' }),
    answer: signIn,
  },

  'POST /v1/tokens': {
    operation: 'Tokens.create',
    summary: 'Create a named token, which only this answer shows',
    allow: 'admin',
    body: createTokenBody,
    status: 201,
    answer: withEvents(createdToken),
  },
  'GET /v1/tokens': {
    operation: 'Tokens.list',
    summary: 'List the named tokens, without their secrets',
    allow: 'admin',
    query: PageQuery,
    answer: pageOf(namedToken),
  },
  'DELETE /v1/tokens/:name': {
    operation: 'Tokens.revoke',
    summary: "Revoke a named token, which also ends its streams and its browsers' sign-ins",
    allow: 'admin',
    answer: withEvents(namedToken),
  },
} satisfies RouteTable;
