import { Module } from '@nestjs/common';
import { commandExecutor } from '#actions/command';
import { customExecutor } from '#actions/custom';
import { fileMoveExecutor } from '#actions/file-move';
import { notifyExecutor } from '#actions/notify';
import type { Service } from '#engine/service';
import { WorkerModule } from '#engine/worker';

@Module({
  imports: [
    WorkerModule.running('command-worker', [
      commandExecutor,
      fileMoveExecutor,
      notifyExecutor,
      customExecutor(),
    ]),
  ],
})
class CommandWorkerModule {}

export const service: Service = { module: CommandWorkerModule, usesStore: false, usesWorkspace: true };
