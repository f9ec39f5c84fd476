import { Module } from '@nestjs/common';
import type { DynamicModule, OnApplicationBootstrap, OnModuleDestroy } from '@nestjs/common';
import { WORKER_SLOTS } from '#contracts';
import { Bus, DispatcherClient, workSignal } from '#engine/bus';
import { Log, Metrics, Startup } from '#engine/service';
import { Settings, Workspace } from '#workspace';
import type { Executor } from './attempt.js';
import { slotsOf, Worker } from './worker.js';

@Module({})
export class WorkerModule implements OnApplicationBootstrap, OnModuleDestroy {
  constructor(
    private readonly worker: Worker,
    private readonly settings: Settings,
    private readonly startup: Startup,
  ) {}

  static running(service: string, executors: Executor[]): DynamicModule {
    const useFactory = (
      bus: Bus,
      dispatcher: DispatcherClient,
      slotsPerQueue: number,
      workspace: Workspace,
      log: Log,
      metrics: Metrics,
      settings: Settings,
    ): Worker => {
      const attempts = metrics.seconds('attempt', 'How long attempts at actions ran.', ['type', 'status']);
      const slots = slotsOf(service, executors, slotsPerQueue);
      const worker = new Worker({
        service,
        executors,
        slots,
        workspace,
        apiUrl: workspace.remoteFolder && settings.apiUrl,
        log,
        ask: (request) => dispatcher.ask('work', request),
        maxMessageBytes: bus.maxMessageBytes,
        onAttempt: attempts.observe.bind(attempts),
      });
      for (const queue of Object.keys(slots)) bus.onSignal(workSignal(queue), worker.wake.bind(worker));
      return worker;
    };
    const inject = [Bus, DispatcherClient, WORKER_SLOTS, Workspace, Log, Metrics, Settings];
    return { module: WorkerModule, providers: [{ provide: Worker, inject, useFactory }] };
  }

  onApplicationBootstrap(): void {
    this.startup.at('serve', () => this.worker.start());
  }

  onModuleDestroy(): Promise<void> {
    return this.worker.drain(this.settings.drainSeconds * 1000);
  }
}
