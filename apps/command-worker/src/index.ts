import { Module } from '@nestjs/common';
import { commandExecutor } from '#actions/command';
import { customExecutor } from '#actions/custom';
import { fileMoveExecutor } from '#actions/file-move';
import { notifyExecutor } from '#actions/notify';
import type { Service } from '#service';
import { WorkerModule } from '#worker';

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
