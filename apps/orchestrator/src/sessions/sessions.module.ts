import { Module } from '@nestjs/common';
import { DecidingModule } from '../deciding/deciding.module.js';
import { ReadingModule } from '../reading/reading.module.js';
import { TasksModule } from '../tasks/tasks.module.js';
import { Inboxes } from './inboxes.js';
import { TakeUnreadHandler } from './inbox.commands.js';
import { SESSION_COMMANDS } from './sessions.commands.js';
import { SessionsController } from './sessions.controller.js';
import { SESSION_QUERIES } from './sessions.queries.js';
import { TRANSCRIPT_HANDLERS } from './transcripts.js';

@Module({
  imports: [DecidingModule, ReadingModule, TasksModule],
  controllers: [SessionsController],
  providers: [Inboxes, TakeUnreadHandler, ...SESSION_COMMANDS, ...SESSION_QUERIES, ...TRANSCRIPT_HANDLERS],
  exports: [Inboxes],
})
export class SessionsModule {}
