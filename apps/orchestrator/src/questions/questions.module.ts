import { Module } from '@nestjs/common';
import { DecidingModule } from '../deciding/deciding.module.js';
import { ReadingModule } from '../reading/reading.module.js';
import { SessionsModule } from '../sessions/sessions.module.js';
import { QUESTION_COMMANDS } from './questions.commands.js';
import { QuestionsController } from './questions.controller.js';
import { ListQuestionsHandler } from './questions.query.js';

@Module({
  imports: [DecidingModule, ReadingModule, SessionsModule],
  controllers: [QuestionsController],
  providers: [ListQuestionsHandler, ...QUESTION_COMMANDS],
})
export class QuestionsModule {}
