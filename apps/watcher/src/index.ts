import { Module } from '@nestjs/common';
import type { Service } from '#service';
import { DefinitionSync } from './definition-sync.js';

@Module({ providers: [DefinitionSync] })
class WatcherModule {}

export const service: Service = { module: WatcherModule, usesStore: true, usesWorkspace: true };
