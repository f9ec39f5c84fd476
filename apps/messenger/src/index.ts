import { Module } from '@nestjs/common';
import { denyExecutor } from '#actions/deny';
import { createTaskExecutor } from '#actions/create-task';
import { emitEventExecutor } from '#actions/emit-event';
import { httpExecutor } from '#actions/http';
import { postMessageExecutor } from '#actions/post-message';
import { taskTransitionExecutor } from '#actions/task-transition';
import type { Service } from '#service';
import { WorkerModule } from '#worker';

@Module({
  imports: [
    WorkerModule.running('messenger', [
      postMessageExecutor,
      emitEventExecutor,
      createTaskExecutor,
      taskTransitionExecutor,
      httpExecutor,
      denyExecutor,
    ]),
  ],
})
class MessengerModule {}

export const service: Service = { module: MessengerModule, usesStore: false, usesWorkspace: false };
