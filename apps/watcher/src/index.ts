import { Module } from '@nestjs/common';
import type { Service } from '#engine/service';
import { ChangeWatcher } from '../../../libs/hooks/src/watcher/changes/change-watcher.js';
import { DefinitionSync } from '../../../libs/hooks/src/watcher/definitions/definition-sync.js';
import { GitWatcher } from '../../../libs/hooks/src/watcher/git/git-watcher.js';
import { WorktreeSweeper } from '../../../libs/tasks/src/watcher/worktree-sweeper.js';

@Module({ providers: [DefinitionSync, ChangeWatcher, GitWatcher, WorktreeSweeper] })
class WatcherModule {}

export const service: Service = { module: WatcherModule, usesStore: true, usesWorkspace: true };
