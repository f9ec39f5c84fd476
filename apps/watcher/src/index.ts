import { Module } from '@nestjs/common';
import type { Service } from '#service';
import { ChangeWatcher } from './changes/change-watcher.js';
import { DefinitionSync } from './definitions/definition-sync.js';
import { GitWatcher } from './git/git-watcher.js';
import { WorktreeSweeper } from './worktree-sweeper.js';

@Module({ providers: [DefinitionSync, ChangeWatcher, GitWatcher, WorktreeSweeper] })
class WatcherModule {}

export const service: Service = { module: WatcherModule, usesStore: true, usesWorkspace: true };
