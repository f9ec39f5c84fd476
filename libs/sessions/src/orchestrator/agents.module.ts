import { Module } from '@nestjs/common';
import { DecidingModule } from '../../../../apps/orchestrator/src/deciding/deciding.module.js';
import { AgentsController } from './agents.controller.js';
import { ListAgentsHandler } from './agents.query.js';

@Module({
  imports: [DecidingModule],
  controllers: [AgentsController],
  providers: [ListAgentsHandler],
})
export class AgentsModule {}
