import { Module } from '@nestjs/common';
import type { Service } from '#service';
import { DefinitionSync } from './definition-sync.js';
import { WorktreeSweeper } from './worktree-sweeper.js';

@Module({ providers: [DefinitionSync, WorktreeSweeper] })
class WatcherModule {}

export const service: Service = { module: WatcherModule, usesStore: true, usesWorkspace: true };
