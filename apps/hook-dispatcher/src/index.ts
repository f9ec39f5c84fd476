import { Module } from '@nestjs/common';
import type { Service } from '#engine/service';
import { DispatcherMetrics } from '../../../libs/engine/src/dispatch/dispatcher-metrics.js';
import { DispatcherController } from '../../../libs/engine/src/dispatch/dispatcher.controller.js';
import { DispatcherService } from '../../../libs/engine/src/dispatch/dispatcher.service.js';

@Module({ controllers: [DispatcherController], providers: [DispatcherService, DispatcherMetrics] })
class HookDispatcherModule {}

export const service: Service = { module: HookDispatcherModule, usesStore: true, usesWorkspace: false };
