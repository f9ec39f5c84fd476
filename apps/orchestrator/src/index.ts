import type { Service } from '#engine/service';
import { apiModule } from '../../../libs/engine/src/http/api-module.js';
import { acceptJson } from '../../../libs/engine/src/http/json-body.js';
import { serveDashboard } from './http/dashboard.js';
import { PARTS } from './parts.js';
import { ProcessManager } from './process-manager/process-manager.js';
import { Reactions } from './process-manager/reactions.js';
import { ROUTES } from './routes.js';

const background = [...PARTS.flatMap((part) => part.background ?? []), ProcessManager, Reactions];

export const service: Service = {
  module: apiModule(ROUTES, PARTS, background),
  usesStore: true,
  usesWorkspace: false,
  configure: (app) => {
    acceptJson(app.getHttpAdapter().getInstance());
    serveDashboard(app.getHttpAdapter().getInstance());
  },
};
