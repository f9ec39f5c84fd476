import { Module } from '@nestjs/common';
import { DecidingModule } from '../../../../apps/orchestrator/src/deciding/deciding.module.js';
import { ReadingModule } from '../../../engine/src/http/reading.module.js';
import { ExecutionsModule } from '../../../hooks/src/orchestrator/executions.module.js';
import { EventStreams } from './event-streams.js';
import { EmitEventsHandler } from './events.commands.js';
import { EventsController } from './events.controller.js';
import { EVENT_QUERIES } from './events.queries.js';
import { Ingest } from './ingest.js';

@Module({
  imports: [DecidingModule, ExecutionsModule, ReadingModule],
  controllers: [EventsController],
  providers: [EventStreams, Ingest, EmitEventsHandler, ...EVENT_QUERIES],
})
export class EventsModule {}
