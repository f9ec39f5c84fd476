import { APP_FILTER } from '@nestjs/core';
import { EventStore, Listeners } from '#engine/store';
import { CommandRunner } from '../commands/command-runner.js';
import { JobControl } from '../commands/job-control.js';
import { Snapshots } from '../commands/snapshots.js';
import { StreamVersions } from '../commands/stream-versions.js';
import { AddressPublisher } from './address-publisher.js';
import type { Part } from './api-module.js';
import { OpenApiHandlers } from './openapi.js';
import { ProblemFilter } from './problem.filter.js';
import { ReadModels } from './read-models.js';
import { RouteBus, RouteCommandHandler, RouteQueryHandler } from './route-bus.js';
import { StepStreams } from '../commands/steps.js';

export const ENGINE_PART: Part = {
  handlers: [OpenApiHandlers],
  providers: [
    CommandRunner,
    JobControl,
    ReadModels,
    RouteBus,
    RouteCommandHandler,
    RouteQueryHandler,
    Snapshots,
    StepStreams,
    StreamVersions,
    { provide: Listeners, inject: [EventStore], useFactory: (store: EventStore) => new Listeners(store) },
    { provide: APP_FILTER, useClass: ProblemFilter },
  ],
  background: [AddressPublisher],
};

export * from './api-module.js';
export * from './ask-service.js';
export * from './caller.js';
export * from './controller.js';
export * from './find-event.js';
export * from './handlers.js';
export * from './id-prefixes.js';
export * from './json-body.js';
export * from './long-poll.js';
export * from './paging.js';
export * from './read-models.js';
export * from './rights.js';
export * from './route-bus.js';
export * from './search.js';
export * from './validation.js';
