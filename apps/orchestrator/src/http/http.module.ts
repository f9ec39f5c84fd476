import { Module } from '@nestjs/common';
import { APP_FILTER, APP_PIPE } from '@nestjs/core';
import { OpenApi } from './openapi.js';
import { ProblemFilter } from './problem.filter.js';
import { ValidationPipe } from './validation.js';

@Module({
  providers: [
    OpenApi,
    { provide: APP_PIPE, useClass: ValidationPipe },
    { provide: APP_FILTER, useClass: ProblemFilter },
  ],
  exports: [OpenApi],
})
export class HttpModule {}
