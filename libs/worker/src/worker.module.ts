import { Controller, Module } from '@nestjs/common';
import type { DynamicModule, OnApplicationBootstrap, OnModuleDestroy, Type } from '@nestjs/common';
import { Ctx, Payload } from '@nestjs/microservices';
import { DispatcherClient, QueuePattern } from '#bus';
import type { QueueContext } from '#bus';
import type { Offer } from '#contracts';
import { Log, Metrics, Startup } from '#service';
import { Settings, Workspace } from '#workspace';
import type { Executor } from './attempt.js';
import { queuesOf, Worker } from './worker.js';

@Module({})
export class WorkerModule implements OnApplicationBootstrap, OnModuleDestroy {
  constructor(
    private readonly worker: Worker,
    private readonly settings: Settings,
    private readonly startup: Startup,
  ) {}

  /** A worker for these action types, with a queue and slots of its own for each. */
  static running(service: string, executors: Executor[]): DynamicModule {
    return {
      module: WorkerModule,
      controllers: queuesOf(service, executors).map(queueController),
      providers: [
        {
          provide: Worker,
          inject: [DispatcherClient, Workspace, Log, Metrics],
          useFactory: (dispatcher: DispatcherClient, workspace: Workspace, log: Log, metrics: Metrics) => {
            const attempts = metrics.seconds('attempt', 'How long attempts at actions ran.', [
              'type',
              'status',
            ]);
            return new Worker(service, executors, dispatcher, workspace, log, (labels, seconds) => {
              attempts.observe(labels, seconds);
            });
          },
        },
      ],
    };
  }

  onApplicationBootstrap(): void {
    this.startup.at('serve', () => this.worker.start());
  }

  onModuleDestroy(): Promise<void> {
    return this.worker.drain(this.settings.drainSeconds * 1000);
  }
}

function queueController(queue: string): Type {
  @Controller()
  class QueueController {
    constructor(private readonly worker: Worker) {}

    @QueuePattern(queue)
    take(@Payload() offer: Offer, @Ctx() { acknowledge }: QueueContext): Promise<void> {
      return this.worker.take(queue, offer, acknowledge);
    }
  }
  return QueueController;
}
