import { Module } from '@nestjs/common';
import type { Service } from '#service';
import { Projector } from './projector.js';
import { Relay } from './relay.js';

@Module({ providers: [Relay, Projector] })
class EventStoreModule {}

export const service: Service = { module: EventStoreModule, usesStore: true, usesWorkspace: false };
