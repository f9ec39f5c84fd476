import { Controller } from '@nestjs/common';
import type { Committed } from '../../../engine/src/api/views.js';
import { CqrsController } from '../../../engine/src/http/cqrs-controller.js';
import { Route } from '../../../engine/src/http/route.js';
import type { Input } from '../../../engine/src/http/route.js';
import { GetDiff, ListLanding } from '../../../landing/src/orchestrator/landing.queries.js';
import type { LandingTask, PlanGraph, TaskDiff } from '../api/views.js';
import { GetPlan } from './graph.query.js';
import { SetPaused } from './plan.commands.js';

@Controller()
export class PlanController extends CqrsController {
  @Route('POST /v1/pause')
  pause({ caller }: Input<'POST /v1/pause'>): Promise<Committed<{ paused: boolean }>> {
    return this.commands.execute(new SetPaused(caller, true));
  }

  @Route('POST /v1/resume')
  resume({ caller }: Input<'POST /v1/resume'>): Promise<Committed<{ paused: boolean }>> {
    return this.commands.execute(new SetPaused(caller, false));
  }

  @Route('GET /v1/plan')
  plan({ query }: Input<'GET /v1/plan'>): Promise<PlanGraph> {
    return this.queries.execute(new GetPlan(query.chain));
  }

  @Route('GET /v1/landing')
  landing(): Promise<{ items: LandingTask[] }> {
    return this.queries.execute(new ListLanding());
  }

  @Route('GET /v1/diffs/:id')
  diff({ caller, id, query }: Input<'GET /v1/diffs/:id'>): Promise<TaskDiff> {
    return this.queries.execute(new GetDiff(caller, id, query.stat));
  }
}
