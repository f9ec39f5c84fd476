import { Module } from '@nestjs/common';
import { DecidingModule } from '../../../../apps/orchestrator/src/deciding/deciding.module.js';
import { ReadingModule } from '../../../engine/src/http/reading.module.js';
import { QUESTION_COMMANDS } from './questions.commands.js';
import { QuestionsController } from './questions.controller.js';
import { ListQuestionsHandler } from './questions.query.js';
import { SessionsModule } from './sessions.module.js';

@Module({
  imports: [DecidingModule, ReadingModule, SessionsModule],
  controllers: [QuestionsController],
  providers: [ListQuestionsHandler, ...QUESTION_COMMANDS],
})
export class QuestionsModule {}
