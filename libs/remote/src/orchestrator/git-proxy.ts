import { request } from 'node:http';
import type { IncomingMessage } from 'node:http';
import { pipeline } from 'node:stream';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyRequest } from 'fastify';
import { Authenticator } from '#access/orchestrator';
import { HooklineError, messageOf } from '#contracts';
import { Bus } from '#engine/bus';
import { askService, requireRight } from '#engine/http';
import { bearerIn, serveStreams } from '#engine/service';
import {
  ADDRESS_PATTERN,
  GIT_PATH,
  gitProgramOf,
  incomingRef,
  LEASE_HEADER,
  REF_HEADER,
} from '../protocol.js';
import type { Address } from '../protocol.js';
import { Leases } from './leases.js';

const ADDRESS_PATIENCE_MS = 3000;
const PASSED_HEADERS = ['content-type', 'content-encoding', 'git-protocol'];

/** Any token that may work may fetch. A push also needs a lease, and can write only the ref of that lease's task. */
export function passGitOn(app: NestFastifyApplication): void {
  serveStreams(app.getHttpAdapter().getInstance(), `${GIT_PATH}/*`, async (given, reply) => {
    if (gitProgramOf(given.method, given.url.slice(GIT_PATH.length)) === undefined)
      throw new HooklineError('not-found', "this is no part of git's protocol");
    const { authorization, [LEASE_HEADER]: lease } = given.headers;
    requireRight(await app.get(Authenticator).identify(bearerIn(authorization)), 'work');
    const held = typeof lease === 'string' ? await app.get(Leases).require(lease) : undefined;
    const address = await askService<Address>(app.get(Bus), ADDRESS_PATTERN, {}, ADDRESS_PATIENCE_MS);
    const answer = await forward(given, address, held && incomingRef(held.task));
    await reply
      .status(answer.statusCode ?? 502)
      .headers({ 'content-type': answer.headers['content-type'], 'cache-control': 'no-store' })
      .send(answer);
  });
}

function forward(given: FastifyRequest, { url, secret }: Address, ref?: string): Promise<IncomingMessage> {
  const headers = {
    ...Object.fromEntries(Object.entries(given.headers).filter(([name]) => PASSED_HEADERS.includes(name))),
    ...(ref && { [REF_HEADER]: ref }),
    authorization: `Bearer ${secret}`,
  };
  return new Promise((resolve, reject) => {
    const sent = request(
      url + given.url.slice(GIT_PATH.length),
      { method: given.method, headers, agent: false },
      resolve,
    );
    sent.on('error', (error) => {
      reject(
        new HooklineError('unavailable', `the git worker at ${url} does not answer: ${messageOf(error)}`),
      );
    });
    pipeline(given.raw, sent, () => undefined);
  });
}
