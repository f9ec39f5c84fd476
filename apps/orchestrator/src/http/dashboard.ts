import { join } from 'node:path';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { DASHBOARD_PATH, HooklineError } from '#contracts';
import { sendProblem } from '#engine/service';
import { PACKAGE_DIR } from '#workspace';

const ROOT = join(PACKAGE_DIR, 'dist/apps/dashboard');

/** The page shows what agents and commands wrote, and its token can run commands. So no text can become code or a request. */
const POLICY = [
  "default-src 'none'",
  ...['script', 'style', 'img', 'connect'].map((kind) => `${kind}-src 'self'`),
  ...['base-uri', 'form-action', 'frame-ancestors', 'trusted-types'].map((name) => `${name} 'none'`),
  "require-trusted-types-for 'script'",
].join('; ');

const HEADERS = {
  'content-security-policy': POLICY,
  'cross-origin-opener-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
};

/** The dashboard's files need no token: they hold no data, and get it from the API like any client. */
export function serveDashboard(server: FastifyInstance): void {
  for (const path of ['/', DASHBOARD_PATH.slice(0, -1)])
    server.get(path, (_request, reply) => reply.redirect(DASHBOARD_PATH));
  // An asset's name holds a hash of its content.
  server.get<{ Params: { '*': string } }>(`${DASHBOARD_PATH}assets/*`, ({ params }, reply) =>
    sendFile(reply, join(ROOT, 'assets'), params['*'], { immutable: true, maxAge: '1y' }),
  );
  server.get(`${DASHBOARD_PATH}*`, (_request, reply) => sendFile(reply, ROOT, 'index.html'));
}

async function sendFile(
  reply: FastifyReply,
  root: string,
  name: string,
  caching = {},
): Promise<FastifyReply> {
  const { send } = await import('@fastify/send');
  const file = await send(reply.request.raw, encodeURI(name), { root, index: false, ...caching });
  if (file.type === 'file')
    return reply
      .status(file.statusCode)
      .headers({ ...file.headers, ...HEADERS })
      .send(file.stream);
  sendProblem(reply, new HooklineError('not-found', `the dashboard has no file ${name}`));
  return reply;
}
