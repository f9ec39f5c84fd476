import { Readable } from 'node:stream';
import { Body, Controller, Get, Param, Post, StreamableFile } from '@nestjs/common';
import { CommandBus, QueryBus } from '@nestjs/cqrs';
import { ApiOperation, ApiResponse } from '@nestjs/swagger';
import { Bus } from '#bus';
import { HooklineError, REBUILD_PATTERN } from '#contracts';
import type { Backtest, Rebuild, Replay, Trace, Why } from '#contracts';
import { backtest, rebuild, replay, trace, why } from '#contracts/history-views';
import { backUp, EventStore } from '#store';
import { Allow } from '../access/access.guard.js';
import { Who } from '../access/caller.js';
import type { Caller } from '../access/caller.js';
import { CqrsController } from '../http/cqrs-controller.js';
import { Answers, Takes } from '../http/openapi.js';
import { parsed } from '../http/validation.js';
import { askService } from '../reading/ask-service.js';
import { backtestBody, replayBody } from './history.dto.js';
import { AskWhy, RunBacktest } from './questions.queries.js';
import { ReplayEvents } from './replay.command.js';
import { GetTrace } from './trace.query.js';

const NDJSON = 'application/x-ndjson';
const ANSWER_MS = 3000;

@Controller('v1')
export class HistoryController extends CqrsController {
  constructor(
    commands: CommandBus,
    queries: QueryBus,
    private readonly store: EventStore,
    private readonly bus: Bus,
  ) {
    super(commands, queries);
  }

  @Get('events/:id/why')
  @Allow('any-token')
  @Answers(200, why, 'See why each hook ran for an event, or did not')
  why(@Param('id') id: string): Promise<Why> {
    return this.queries.execute(new AskWhy(id));
  }

  @Get('traces/:target')
  @Allow('any-token')
  @Answers(200, trace, 'Trace the causes and effects of an event, execution, session, task or commit')
  trace(@Param('target') target: string): Promise<Trace> {
    return this.queries.execute(new GetTrace(target));
  }

  @Post('backtests')
  @Allow('admin')
  @Takes(backtestBody)
  @Answers(200, backtest, 'Try edited hooks on the history, with no effect')
  backtest(@Who() { hasHungUp }: Caller, @Body() body: unknown): Promise<Backtest> {
    return this.queries.execute(new RunBacktest(parsed(backtestBody, body, 'the body'), hasHungUp));
  }

  @Post('replays')
  @Allow('admin')
  @Takes(replayBody)
  @Answers(200, replay, 'Give a page of past events to a listener or a hook again')
  replay(@Who() caller: Caller, @Body() body: unknown): Promise<Replay> {
    return this.commands.execute(new ReplayEvents(caller, parsed(replayBody, body, 'the body')));
  }

  @Post('rebuild')
  @Allow('admin')
  @Answers(202, rebuild, 'Start making the read models again from the events')
  startRebuild(): Promise<Rebuild> {
    return this.rebuild({ start: true });
  }

  @Get('rebuild')
  @Allow('any-token')
  @Answers(200, rebuild, 'See how far the latest rebuild has come')
  latestRebuild(): Promise<Rebuild> {
    return this.rebuild({ start: false });
  }

  @Get('backup')
  @Allow('admin')
  @ApiOperation({ summary: 'Stream a backup' })
  @ApiResponse({ status: 200, description: 'One JSON object a line', content: { [NDJSON]: {} } })
  backup(): StreamableFile {
    return new StreamableFile(Readable.from(backUp(this.store), { objectMode: false }), { type: NDJSON });
  }

  private async rebuild(request: { start: boolean }): Promise<Rebuild> {
    const { latest } = await askService<{ latest?: Rebuild }>(this.bus, REBUILD_PATTERN, request, ANSWER_MS);
    if (!latest)
      throw new HooklineError(
        'not-found',
        'the event-store knows of no rebuild; one that a restart cut short has changed nothing',
      );
    return latest;
  }
}
