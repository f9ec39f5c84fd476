import { Global, Module } from '@nestjs/common';
import { CqrsModule } from '@nestjs/cqrs';
import type { Service } from '#service';
import { AccessModule } from './access/access.module.js';
import { IS_OFFLINE } from './attention/service-checks.js';
import { HttpModule } from './http/http.module.js';
import { acceptJson } from './http/json-body.js';
import { StatusModule } from './status/status.module.js';
import { TasksModule } from './tasks/tasks.module.js';

@Global()
@Module({
  imports: [CqrsModule.forRoot(), AccessModule, HttpModule, StatusModule, TasksModule],
  providers: [{ provide: IS_OFFLINE, useValue: true }],
  exports: [IS_OFFLINE],
})
class OfflineModule {}

/** The API of tasks, chains and the report alone. It has no process manager and publishes no address, so it starts no work. */
export const offlineService: Service = {
  module: OfflineModule,
  usesStore: true,
  usesWorkspace: false,
  configure: (app) => {
    acceptJson(app.getHttpAdapter().getInstance());
  },
};
