import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { HooklineError, messageOf } from '#contracts';
import { sendProblem } from './problem.js';

/** Routes outside Nest, for another protocol over HTTP. The handler reads the body itself, which has no limit. */
export function serveStreams(
  server: FastifyInstance,
  url: string,
  handler: (request: FastifyRequest, reply: FastifyReply) => Promise<void>,
): void {
  void server.register((scope, _options, done) => {
    scope.removeAllContentTypeParsers();
    scope.addContentTypeParser('*', (_request, _body, parsed) => {
      parsed(null);
    });
    scope.setErrorHandler((error, _request, reply) => {
      sendProblem(
        reply,
        error instanceof HooklineError ? error : new HooklineError('internal', messageOf(error)),
      );
    });
    scope.route({ method: ['GET', 'POST'], url, handler });
    done();
  });
}
