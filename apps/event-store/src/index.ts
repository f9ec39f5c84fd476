import { Module } from '@nestjs/common';
import { LagMetrics, Maintenance, Projector, Rebuilder, Relay } from '#engine/event-store';
import type { Service } from '#engine/service';
import { Pruner } from '#history/event-store';

@Module({ controllers: [Rebuilder, Pruner], providers: [Relay, Projector, Maintenance, LagMetrics] })
class EventStoreModule {}

export const service: Service = { module: EventStoreModule, usesStore: true, usesWorkspace: false };

@Module({ providers: [Projector] })
class ProjectorModule {}

/** Only keeps the read models, for a command that reads the store of a stopped server. */
export const projectorService: Service = { ...service, module: ProjectorModule };
