import { Module } from '@nestjs/common';
import type { Service } from '#service';
import { DispatcherController } from './dispatcher.controller.js';
import { DispatcherService } from './dispatcher.service.js';
import { DispatcherMetrics } from './dispatcher-metrics.js';

@Module({ controllers: [DispatcherController], providers: [DispatcherService, DispatcherMetrics] })
class HookDispatcherModule {}

export const service: Service = { module: HookDispatcherModule, usesStore: true, usesWorkspace: false };
