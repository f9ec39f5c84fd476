import { Controller, Get, Param, Query } from '@nestjs/common';
import type { HookSummary, Page } from '#contracts';
import { hookSummary } from '#contracts/views';
import { Allow } from '../access/access.guard.js';
import { CqrsController } from '../http/cqrs-controller.js';
import { Answers, pageOf } from '../http/openapi.js';
import { PageQuery } from '../reading/page.dto.js';
import { GetHook, ListHooks } from './hooks.queries.js';

@Controller('v1/hooks')
export class HooksController extends CqrsController {
  @Get()
  @Allow('any-token')
  @Answers(200, pageOf(hookSummary), 'List the hooks in force')
  list(@Query() query: PageQuery): Promise<Page<HookSummary>> {
    return this.queries.execute(new ListHooks(query));
  }

  @Get(':id')
  @Allow('any-token')
  @Answers(200, hookSummary, 'Read a hook, by name or id')
  get(@Param('id') id: string): Promise<HookSummary> {
    return this.queries.execute(new GetHook(id));
  }
}
