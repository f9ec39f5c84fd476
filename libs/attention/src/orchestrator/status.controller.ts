import { Controller } from '@nestjs/common';
import type { JsonObject } from '#contracts';
import { openApiDocument } from '../../../../apps/orchestrator/src/http/openapi.js';
import type { Status } from '../../../engine/src/api/views.js';
import { CqrsController } from '../../../engine/src/http/cqrs-controller.js';
import { Route } from '../../../engine/src/http/route.js';
import type { Input } from '../../../engine/src/http/route.js';
import type { Statistics } from '../../../history/src/api/views.js';
import type { Report } from '../api/views.js';
import { GetReport } from './report.query.js';
import { GetStatistics } from './statistics.query.js';
import { GetStatus } from './status.query.js';

@Controller()
export class StatusController extends CqrsController {
  /** Made when it is first asked for, which keeps that work out of the start. */
  private openApi?: JsonObject;

  @Route('GET /v1/status')
  status(): Promise<Status> {
    return this.queries.execute(new GetStatus());
  }

  @Route('GET /v1/report')
  report({ query }: Input<'GET /v1/report'>): Promise<Report> {
    return this.queries.execute(new GetReport(query.since));
  }

  @Route('GET /v1/statistics')
  statistics({ query }: Input<'GET /v1/statistics'>): Promise<Statistics> {
    return this.queries.execute(new GetStatistics(query));
  }

  @Route('GET /v1/openapi.json')
  document(): JsonObject {
    return (this.openApi ??= openApiDocument());
  }
}
