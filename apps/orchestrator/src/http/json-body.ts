import { isUtf8 } from 'node:buffer';
import type { FastifyInstance } from 'fastify';
import { HooklineError, LIMITS, messageOf } from '#contracts';

/** Reads every body as JSON, whatever it is labelled: CloudEvents have their own type, and `curl -d` sets a wrong one. */
export function acceptJson(server: FastifyInstance): void {
  server.removeAllContentTypeParsers();
  server.addContentTypeParser(
    '*',
    { parseAs: 'buffer', bodyLimit: LIMITS.requestBytes },
    (_request, body: Buffer, done) => {
      try {
        if (!isUtf8(body)) throw new Error('it is not UTF-8');
        done(null, body.length === 0 ? undefined : JSON.parse(new TextDecoder().decode(body)));
      } catch (error) {
        done(new HooklineError('invalid-request', `the body is not JSON: ${messageOf(error)}`));
      }
    },
  );
}
