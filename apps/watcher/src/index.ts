import { Module } from '@nestjs/common';
import type { Service } from '#engine/service';
import { AllowController, ChangeWatcher, DefinitionSync, GitWatcher } from '#hooks/watcher';
import { WorktreeSweeper } from '#tasks/watcher';

@Module({
  controllers: [AllowController],
  providers: [DefinitionSync, ChangeWatcher, GitWatcher, WorktreeSweeper],
})
class WatcherModule {}

export const service: Service = { module: WatcherModule, usesStore: true, usesWorkspace: true };
