import { Module } from '@nestjs/common';
import type { Service } from '#service';
import { DispatcherController } from './dispatcher.controller.js';
import { DispatcherService } from './dispatcher.service.js';
import { Meter } from './meter.js';

@Module({ controllers: [DispatcherController], providers: [DispatcherService, Meter] })
class HookDispatcherModule {}

export const service: Service = { module: HookDispatcherModule, usesStore: true, usesWorkspace: false };
