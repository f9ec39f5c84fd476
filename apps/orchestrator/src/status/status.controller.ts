import { Controller, Get, Query } from '@nestjs/common';
import { QueryBus } from '@nestjs/cqrs';
import { ApiExcludeEndpoint } from '@nestjs/swagger';
import type { OpenAPIObject } from '@nestjs/swagger';
import type { Statistics, Status } from '#contracts';
import { statistics } from '#contracts/history-views';
import { status } from '#contracts/views';
import { Allow } from '../access/access.guard.js';
import { Answers, OpenApi } from '../http/openapi.js';
import { GetStatistics, StatisticsQuery } from './statistics.query.js';
import { GetStatus } from './status.query.js';

@Controller('v1')
export class StatusController {
  constructor(
    private readonly queries: QueryBus,
    private readonly openApi: OpenApi,
  ) {}

  @Get('status')
  @Allow('any-token')
  @Answers(200, status, 'See what is running, what waits, and what needs a person')
  status(): Promise<Status> {
    return this.queries.execute(new GetStatus());
  }

  @Get('statistics')
  @Allow('any-token')
  @Answers(200, statistics, 'Count executions by status, with their latency, over time and by hook')
  statistics(@Query() query: StatisticsQuery): Promise<Statistics> {
    return this.queries.execute(new GetStatistics(query));
  }

  @Get('openapi.json')
  @Allow('any-token')
  @ApiExcludeEndpoint()
  document(): OpenAPIObject {
    return this.openApi.document;
  }
}
