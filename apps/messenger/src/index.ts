import { Module } from '@nestjs/common';
import { createTaskExecutor } from '#actions/create-task';
import { denyExecutor } from '#actions/deny';
import { emitEventExecutor } from '#actions/emit-event';
import { httpExecutor } from '#actions/http';
import { postMessageExecutor } from '#actions/post-message';
import { taskTransitionExecutor } from '#actions/task-transition';
import type { Service } from '#engine/service';
import { WorkerModule } from '#engine/worker';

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
