import { Module } from '@nestjs/common';
import type { Service } from '#engine/service';
import { LagMetrics } from '../../../libs/engine/src/event-store/lag-metrics.js';
import { Maintenance } from '../../../libs/engine/src/event-store/maintenance.js';
import { Projector } from '../../../libs/engine/src/event-store/projector.js';
import { Rebuilder } from '../../../libs/engine/src/event-store/rebuilder.js';
import { Relay } from '../../../libs/engine/src/event-store/relay.js';
import { Pruner } from '../../../libs/history/src/event-store/pruner.js';

@Module({ controllers: [Rebuilder, Pruner], providers: [Relay, Projector, Maintenance, LagMetrics] })
class EventStoreModule {}

export const service: Service = { module: EventStoreModule, usesStore: true, usesWorkspace: false };

@Module({ providers: [Projector] })
class ProjectorModule {}

/** Only keeps the read models, for a command that reads the store of a stopped server. */
export const projectorService: Service = { ...service, module: ProjectorModule };
