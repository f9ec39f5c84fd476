import { z } from 'zod';
import { signIn } from '#contracts/views';
import type { RouteTable } from '../definition.js';

export const ACCESS_ROUTES = {
  'POST /v1/sign-in': {
    summary: "Trade a dashboard link's code, or the admin token, for a token that expires",
    allow: 'signed',
    body: z.strictObject({ code: z.string() }).meta({ id: 'SignInBody' }),
    answer: signIn,
  },
} satisfies RouteTable;
