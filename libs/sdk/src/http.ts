import http from 'node:http';
import type { IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { hasCode, HooklineError, messageOf } from '#contracts';
import type { ErrorCode, Json } from '#contracts';
import type { Problem } from '#engine/api';
import { urlOf } from './call.js';
import type { Call } from './call.js';
import type { Secrets } from './secrets.js';

export interface Connection {
  url: string;
  token: string;
  /** The name that is recorded as the actor, with the admin token. Any other token has its own. */
  user?: string;
  /** Masked in every request, since what is sent is recorded. */
  secrets?: Secrets;
  signal?: AbortSignal;
  /** Where the server is now, if it was found by its workspace. One that restarts may take another port. */
  locate?: () => string | undefined;
  /** The identity of the data folder in which the address was found. Another workspace's server refuses it. */
  folder?: string;
}

/** No Hookline answered, so the request may or may not have taken effect. */
class Unreachable extends HooklineError {
  constructor(url: string, cause: string) {
    super(
      'unavailable',
      `no Hookline server answers at ${url} (${cause}); start one with "hookline up" or "hookline up --detach"`,
    );
  }
}

/** Uses `node:http`, as `fetch` is slow to load and gives up on an answer after five minutes. */
export async function open(connection: Connection, call: Call): Promise<IncomingMessage> {
  const { token, user, secrets, folder } = connection;
  const signal = call.signal ?? connection.signal;
  const url = urlOf(connection.url, call);
  const body = call.body && JSON.stringify(secrets ? secrets.redact(call.body as Json) : call.body);
  const headers = {
    authorization: `Bearer ${token}`,
    ...(body && { 'content-type': 'application/json' }),
    ...(user && { 'hookline-user': encodeURIComponent(user) }),
    ...(folder && { 'hookline-folder': folder }),
    ...(call.idempotencyKey && { 'idempotency-key': call.idempotencyKey }),
  };

  // A sandbox has no route to another machine, and is given a socket that leads to its API.
  const socketPath =
    connection.url === process.env.HOOKLINE_URL ? process.env.HOOKLINE_API_SOCKET : undefined;
  const { request } = url.protocol === 'https:' ? await import('node:https') : http;
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    request(url, { method: call.method, headers, signal, socketPath }, resolve)
      .on('error', (error) => {
        const { url: tried } = connection;
        connection.url = connection.locate?.() ?? tried;
        reject(signal?.aborted ? error : new Unreachable(tried, messageOf(error)));
      })
      .end(body);
  });
  if (response.statusCode !== undefined && response.statusCode < 300) return response;

  const { code, detail, ...details } = await readJson<Problem>(connection, response);
  throw new HooklineError(code as ErrorCode, detail, details);
}

/** Whether an error may pass by itself, as during a restart of the server. */
export function isTransient(error: unknown): boolean {
  return hasCode(error, 'unavailable', 'internal');
}

export async function send<Answer>(connection: Connection, call: Call): Promise<Answer> {
  return readJson(connection, await open(connection, call));
}

async function readJson<Answer>({ url }: Connection, response: IncomingMessage): Promise<Answer> {
  const status = response.statusCode ?? 0;
  const content = await text(response).catch((error: unknown) => {
    throw new Unreachable(url, messageOf(error));
  });
  const expected = status < 300 ? 'application/json' : 'application/problem+json';
  if (!response.headers['content-type']?.startsWith(expected))
    throw new Unreachable(url, `something else answered ${status}`);
  return JSON.parse(content) as Answer;
}
