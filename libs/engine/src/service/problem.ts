import { STATUS_CODES } from 'node:http';
import type { FastifyReply } from 'fastify';
import { ERROR_STATUS } from '#contracts';
import type { HooklineError } from '#contracts';
import type { Problem } from '../api/views.js';

/** RFC 9457. */
export function problemOf({ code, message, details }: HooklineError): Problem {
  const status = ERROR_STATUS[code];
  return {
    ...details,
    type: 'about:blank',
    title: STATUS_CODES[status] ?? code,
    status,
    detail: message,
    code,
  };
}

export function sendProblem(reply: FastifyReply, error: HooklineError): void {
  const problem = problemOf(error);
  const { code, status } = problem;
  if (code === 'unauthorized') reply.header('www-authenticate', 'Bearer');
  // The rest of an oversized body is then read and dropped, so that its sender gets this answer and not a reset.
  if (code === 'too-large') reply.removeHeader('connection');
  reply.status(status).type('application/problem+json').send(problem);
}
