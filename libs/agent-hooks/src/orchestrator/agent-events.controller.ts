import { Controller } from '@nestjs/common';
import type { AgentVerdict } from '#contracts';
import { CqrsController } from '../../../engine/src/http/cqrs-controller.js';
import { Route } from '../../../engine/src/http/route.js';
import type { Input } from '../../../engine/src/http/route.js';
import type { AnswerOf } from '../../../sdk/src/all-routes.js';
import { ReportAgentEvent } from './agent-events.command.js';
import { GetAgentHooks } from './agent-hooks.query.js';

@Controller()
export class AgentEventsController extends CqrsController {
  @Route('GET /v1/agent-hooks')
  listened(): Promise<AnswerOf<'GET /v1/agent-hooks'>> {
    return this.queries.execute(new GetAgentHooks());
  }

  @Route('POST /v1/agent-events')
  report({ caller, body }: Input<'POST /v1/agent-events'>): Promise<AgentVerdict> {
    return this.commands.execute(new ReportAgentEvent(caller, body));
  }
}
