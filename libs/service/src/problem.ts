import { STATUS_CODES } from 'node:http';
import type { FastifyReply } from 'fastify';
import { ERROR_STATUS } from '#contracts';
import type { HooklineError, Problem } from '#contracts';

/** Answers with an RFC 9457 problem. */
export function sendProblem(reply: FastifyReply, { code, message, details }: HooklineError): void {
  const status = ERROR_STATUS[code];
  const title = STATUS_CODES[status] ?? code;
  const problem: Problem = { ...details, type: 'about:blank', title, status, detail: message, code };
  if (code === 'unauthorized') reply.header('www-authenticate', 'Bearer');
  // The rest of an oversized body is then read and dropped, so that its sender gets this answer and not a reset.
  if (code === 'too-large') reply.removeHeader('connection');
  reply.status(status).type('application/problem+json').send(problem);
}
