import { isUtf8 } from 'node:buffer';
import type { FastifyInstance } from 'fastify';
import { HooklineError, LIMITS, messageOf } from '#contracts';

/** A signature covers the exact bytes of a body, so routes under this path get the body unparsed. */
const WEBHOOKS = '/v1/webhooks/';

/** Reads every body as JSON, whatever it is labelled: CloudEvents have their own type, and `curl -d` sets a wrong one. */
export function acceptJson(server: FastifyInstance): void {
  server.addHook('onRoute', (route) => {
    if (route.url.startsWith(WEBHOOKS)) route.bodyLimit = LIMITS.webhookBytes;
  });
  server.removeAllContentTypeParsers();
  server.addContentTypeParser(
    '*',
    { parseAs: 'buffer', bodyLimit: LIMITS.requestBytes },
    (request, body: Buffer, done) => {
      if (request.routeOptions.url?.startsWith(WEBHOOKS)) {
        done(null, body);
        return;
      }
      try {
        done(null, parseBody(body));
      } catch (error) {
        done(error as Error);
      }
    },
  );
}

export function parseBody(body: Uint8Array): unknown {
  try {
    if (!isUtf8(body)) throw new Error('it is not UTF-8');
    return body.length === 0 ? undefined : JSON.parse(new TextDecoder().decode(body));
  } catch (error) {
    throw new HooklineError('invalid-request', `the body is not JSON: ${messageOf(error)}`);
  }
}
