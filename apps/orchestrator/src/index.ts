import type { Service } from '#engine/service';
import { apiModule } from '../../../libs/engine/src/http/api-module.js';
import { acceptJson } from '../../../libs/engine/src/http/json-body.js';
import { serveDashboard } from './http/dashboard.js';
import { PARTS } from './parts.js';
import { Reactors } from '../../../libs/engine/src/reactor/reactors.js';
import { ROUTES } from './routes.js';

const background = [...PARTS.flatMap((part) => part.background ?? []), Reactors];

export const service: Service = {
  module: apiModule(ROUTES, PARTS, background),
  usesStore: true,
  usesWorkspace: false,
  configure: (app) => {
    acceptJson(app.getHttpAdapter().getInstance());
    serveDashboard(app.getHttpAdapter().getInstance());
  },
};
