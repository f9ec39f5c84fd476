import { Module } from '@nestjs/common';
import type { Service } from '#service';
import { LagMetrics } from './lag-metrics.js';
import { Maintenance } from './maintenance.js';
import { Projector } from './projector.js';
import { Rebuilder } from './rebuilder.js';
import { Relay } from './relay.js';
import { Pruner } from './retention/pruner.js';

@Module({ controllers: [Rebuilder, Pruner], providers: [Relay, Projector, Maintenance, LagMetrics] })
class EventStoreModule {}

export const service: Service = { module: EventStoreModule, usesStore: true, usesWorkspace: false };

@Module({ providers: [Projector] })
class ProjectorModule {}

/** Only keeps the read models, for a command that reads the store of a stopped server. */
export const projectorService: Service = { ...service, module: ProjectorModule };

export { Tables } from './tables.js';
