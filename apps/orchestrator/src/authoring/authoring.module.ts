import { Module } from '@nestjs/common';
import { DecidingModule } from '../deciding/deciding.module.js';
import { AuthoringController } from './authoring.controller.js';
import { AUTHORING_QUERIES } from './authoring.queries.js';

@Module({
  imports: [DecidingModule],
  controllers: [AuthoringController],
  providers: [...AUTHORING_QUERIES],
})
export class AuthoringModule {}
