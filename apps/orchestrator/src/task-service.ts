import { Module } from '@nestjs/common';
import { CqrsModule } from '@nestjs/cqrs';
import type { Service } from '#service';
import { AccessModule } from './access/access.module.js';
import { HttpModule } from './http/http.module.js';
import { acceptJson } from './http/json-body.js';
import { TasksModule } from './tasks/tasks.module.js';

@Module({ imports: [CqrsModule.forRoot(), AccessModule, HttpModule, TasksModule] })
class TaskServiceModule {}

/** The API of tasks and chains alone. It has no process manager and publishes no address, so it starts no work. */
export const taskService: Service = {
  module: TaskServiceModule,
  usesStore: true,
  usesWorkspace: false,
  configure: (app) => {
    acceptJson(app.getHttpAdapter().getInstance());
  },
};
