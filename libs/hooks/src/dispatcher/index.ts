import { Controller, Injectable } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import type { ActionDefinition } from '#actions';
import { DEFINITIONS_STREAM, dispatcherPattern } from '#contracts';
import type { DefinitionFact, DispatcherRequest } from '#contracts';
import { DispatcherService } from '#engine/dispatch';
import type { Answer, Dispatch, DispatchPlugin } from '#engine/dispatch';
import { Metrics, Startup } from '#engine/service';
import { EventStore } from '#engine/store';
import type { Term } from '#engine/store';
import { Definitions, longestRateWindow } from '../definitions.js';
import { Executions } from './executions.js';
import type { ExecutionsOptions } from './executions.js';
import { Schedules } from './schedules.js';

@Injectable()
export class HookPlugins {
  private readonly metrics: ExecutionsOptions['metrics'];
  /** In epoch milliseconds. */
  private upSince?: number;

  constructor(
    private readonly store: EventStore,
    metrics: Metrics,
    startup: Startup,
  ) {
    const delays = metrics.seconds(
      'start_delay',
      "From an event to the claim of its hook's first action.",
      [],
    );
    const ends = metrics.counter('executions', 'Executions that have ended.', ['status']);
    this.metrics = {
      started: (seconds) => {
        delays.observe(seconds);
      },
      ended: (status) => {
        ends.inc({ status });
      },
    };
    startup.at('ready', () => {
      this.upSince = Date.now();
    });
  }

  async open(
    dispatch: Dispatch,
    term: Term,
    actions: ActionDefinition[],
  ): Promise<{ executions: Executions; schedules: DispatchPlugin }> {
    const { store, metrics } = this;
    const history = await store.readStreams<DefinitionFact>(DEFINITIONS_STREAM);
    const definitions = Definitions.at(term.position, history);
    await dispatch.rateLimits.load(store, longestRateWindow(history));
    const schedules = new Schedules(
      store,
      term,
      definitions,
      dispatch.restoredThrough > 0 && term.epoch === 1,
    );
    return {
      executions: new Executions(dispatch, { store, definitions, actions, metrics }),
      schedules: { run: (signal) => schedules.keep(() => this.upSince, signal) },
    };
  }
}

@Controller()
export class ExecutionRequests {
  constructor(private readonly service: DispatcherService) {}

  @MessagePattern(dispatcherPattern('retry'))
  retry(request: DispatcherRequest<'retry'>): Answer<'retry'> {
    return this.service.ask([request.job], ({ dispatch }) => dispatch.plugin(Executions).retry(request));
  }
}

export * from './execution-job.js';
