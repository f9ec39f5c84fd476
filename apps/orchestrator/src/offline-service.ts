import { Global, Module } from '@nestjs/common';
import { CqrsModule } from '@nestjs/cqrs';
import type { Service } from '#engine/service';
import { AccessModule } from '../../../libs/access/src/orchestrator/access.module.js';
import { IS_OFFLINE } from '../../../libs/attention/src/orchestrator/service-checks.js';
import { StatusModule } from '../../../libs/attention/src/orchestrator/status.module.js';
import { HttpModule } from '../../../libs/engine/src/http/http.module.js';
import { acceptJson } from '../../../libs/engine/src/http/json-body.js';
import { TasksModule } from '../../../libs/tasks/src/orchestrator/tasks.module.js';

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
