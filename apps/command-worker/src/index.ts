import { Module } from '@nestjs/common';
import { commandExecutor } from '#actions/command';
import { customExecutor } from '#actions/custom';
import { fileMoveExecutor } from '#actions/file-move';
import type { Service } from '#service';
import { WorkerModule } from '#worker';

@Module({
  imports: [WorkerModule.running('command-worker', [commandExecutor, fileMoveExecutor, customExecutor()])],
})
class CommandWorkerModule {}

export const service: Service = { module: CommandWorkerModule, usesStore: false, usesWorkspace: true };
