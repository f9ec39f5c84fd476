import { APP_FILTER } from '@nestjs/core';
import { EventStore, Listeners } from '#engine/store';
import { Decisions } from '../commands/decisions.js';
import { JobControl } from '../commands/job-control.js';
import { StreamVersions } from '../commands/stream-versions.js';
import { Streams } from '../commands/streams.js';
import { AddressPublisher } from './address-publisher.js';
import type { Part } from './api-module.js';
import { OpenApiHandlers } from './openapi.js';
import { ProblemFilter } from './problem.filter.js';
import { ReadModels } from './read-models.js';
import { RouteBus, RouteCommandHandler, RouteQueryHandler } from './route-bus.js';

export const ENGINE_PART: Part = {
  handlers: [OpenApiHandlers],
  providers: [
    Decisions,
    JobControl,
    ReadModels,
    RouteBus,
    RouteCommandHandler,
    RouteQueryHandler,
    Streams,
    StreamVersions,
    { provide: Listeners, inject: [EventStore], useFactory: (store: EventStore) => new Listeners(store) },
    { provide: APP_FILTER, useClass: ProblemFilter },
  ],
  background: [AddressPublisher],
};
