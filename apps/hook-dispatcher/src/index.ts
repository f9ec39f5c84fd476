import { Injectable, Module } from '@nestjs/common';
import { ACTIONS } from '#actions';
import { DispatcherController, DispatcherService, DispatchPlugins } from '#engine/dispatch';
import type { Dispatch, DispatchPlugin } from '#engine/dispatch';
import type { Service } from '#engine/service';
import { EventStore } from '#engine/store';
import type { Term } from '#engine/store';
import { ExecutionRequests, HookPlugins } from '#hooks/dispatcher';
import { landing } from '#landing';
import { LeaseRequests, Placements } from '#remote/dispatcher';
import { SessionPlugin, SessionRequests } from '#sessions/dispatcher';
import { StaleWork } from '#workflows/dispatcher';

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
    return [
      executions,
      sessions,
      new StaleWork(dispatch, this.store),
      new Placements(dispatch, this.store),
      schedules,
    ];
  }
}

@Module({
  controllers: [DispatcherController, ExecutionRequests, LeaseRequests, SessionRequests],
  providers: [DispatcherService, HookPlugins, SessionPlugin, { provide: DispatchPlugins, useClass: Plugins }],
})
class HookDispatcherModule {}

export const service: Service = { module: HookDispatcherModule, usesStore: true, usesWorkspace: false };
