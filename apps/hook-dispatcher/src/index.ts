import { Injectable, Module } from '@nestjs/common';
import { ACTIONS } from '#actions';
import type { Service } from '#engine/service';
import { EventStore } from '#engine/store';
import type { Term } from '#engine/store';
import type { Dispatch } from '../../../libs/engine/src/dispatch/dispatch.js';
import { DispatcherController } from '../../../libs/engine/src/dispatch/dispatcher.controller.js';
import { DispatcherService, DispatchPlugins } from '../../../libs/engine/src/dispatch/dispatcher.service.js';
import type { DispatchPlugin } from '../../../libs/engine/src/dispatch/job.js';
import { ExecutionRequests, HookPlugins } from '../../../libs/hooks/src/dispatcher/part.js';
import { landing } from '../../../libs/landing/src/git-worker/definition.js';
import { SessionPlugin, SessionRequests } from '../../../libs/sessions/src/dispatcher/part.js';
import { StaleWork } from '../../../libs/workflows/src/dispatcher/stale-work.js';

@Injectable()
class Plugins implements DispatchPlugins {
  constructor(
    private readonly store: EventStore,
    private readonly hooks: HookPlugins,
    private readonly sessions: SessionPlugin,
  ) {}

  async open(dispatch: Dispatch, term: Term): Promise<DispatchPlugin[]> {
    const { executions, schedules } = await this.hooks.open(dispatch, term, [...ACTIONS.values(), landing]);
    const sessions = await this.sessions.open(dispatch, executions.definitions);
    return [executions, sessions, new StaleWork(dispatch, this.store), schedules];
  }
}

@Module({
  controllers: [DispatcherController, ExecutionRequests, SessionRequests],
  providers: [DispatcherService, HookPlugins, SessionPlugin, { provide: DispatchPlugins, useClass: Plugins }],
})
class HookDispatcherModule {}

export const service: Service = { module: HookDispatcherModule, usesStore: true, usesWorkspace: false };
