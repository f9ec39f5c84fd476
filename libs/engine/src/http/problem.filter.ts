import { Catch, HttpException } from '@nestjs/common';
import type { ArgumentsHost, ExceptionFilter } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { HooklineError, messageOf, MIB } from '#contracts';
import { Log, sendProblem } from '#engine/service';
import { isOutage } from '#engine/store';

@Catch()
export class ProblemFilter implements ExceptionFilter {
  constructor(private readonly log: Log) {}

  catch(thrown: unknown, host: ArgumentsHost): void {
    const reply = host.switchToHttp().getResponse<FastifyReply>();
    sendProblem(reply, this.classify(thrown, reply.request.routeOptions.bodyLimit));
  }

  private classify(thrown: unknown, bodyLimit: number): HooklineError {
    if (thrown instanceof HooklineError) return thrown;
    const status = thrown instanceof HttpException ? thrown.getStatus() : 500;
    if (status === 404)
      return new HooklineError('not-found', `${messageOf(thrown)}; the routes are in /v1/openapi.json`);
    if (status === 413)
      return new HooklineError('too-large', `the request is over the limit of ${bodyLimit / MIB} MiB`);
    if (status < 500) return new HooklineError('invalid-request', messageOf(thrown));
    if (isOutage(thrown))
      return new HooklineError('unavailable', `the store is unavailable (${messageOf(thrown)}); try again`);

    // Not the error itself: a failed query carries its parameters, which are users' data.
    this.log.error(
      { stack: thrown instanceof Error ? thrown.stack : undefined },
      `a request failed: ${messageOf(thrown)}`,
    );
    return new HooklineError('internal', "the request failed; the orchestrator's log has the cause");
  }
}
