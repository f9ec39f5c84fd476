import { Module } from '@nestjs/common';
import { DecidingModule } from '../../../../apps/orchestrator/src/deciding/deciding.module.js';
import { ReadingModule } from '../../../engine/src/http/reading.module.js';
import { TasksModule } from '../../../tasks/src/orchestrator/tasks.module.js';
import { TakeUnreadHandler } from './inbox.commands.js';
import { Inboxes } from './inboxes.js';
import { PostMessageHandler } from './post-message.handler.js';
import { SESSION_COMMANDS } from './sessions.commands.js';
import { SessionsController } from './sessions.controller.js';
import { SESSION_QUERIES } from './sessions.queries.js';
import { StrandedMessages } from './stranded-messages.js';
import { TRANSCRIPT_HANDLERS } from './transcripts.js';
import { Workplaces } from './workplaces.js';

@Module({
  imports: [DecidingModule, ReadingModule, TasksModule],
  controllers: [SessionsController],
  providers: [
    Inboxes,
    Workplaces,
    StrandedMessages,
    PostMessageHandler,
    TakeUnreadHandler,
    ...SESSION_COMMANDS,
    ...SESSION_QUERIES,
    ...TRANSCRIPT_HANDLERS,
  ],
  exports: [Inboxes, StrandedMessages],
})
export class SessionsModule {}
