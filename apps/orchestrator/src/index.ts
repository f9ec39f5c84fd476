import { acceptJson, apiModule } from '#engine/http';
import { Reactors } from '#engine/reactor';
import type { Service } from '#engine/service';
import { passGitOn } from '#remote/orchestrator';
import { serveDashboard } from './http/dashboard.js';
import { PARTS } from './parts.js';
import { ROUTES } from './routes.js';

const background = [...PARTS.flatMap((part) => part.background ?? []), Reactors];

export const service: Service = {
  module: apiModule(ROUTES, PARTS, background),
  usesStore: true,
  usesWorkspace: false,
  configure: (app) => {
    acceptJson(app.getHttpAdapter().getInstance());
    passGitOn(app);
    serveDashboard(app.getHttpAdapter().getInstance());
  },
};
