import { IS_OFFLINE } from '#attention/orchestrator';
import { acceptJson, apiModule } from '#engine/http';
import type { Service } from '#engine/service';
import { PARTS } from './parts.js';
import { ROUTES } from './routes.js';

/** The API alone. It runs no reactor and publishes no address, so it starts no work. */
export const offlineService: Service = {
  module: apiModule(ROUTES, PARTS, [{ provide: IS_OFFLINE, useValue: true }]),
  usesStore: true,
  usesWorkspace: false,
  configure: (app) => {
    acceptJson(app.getHttpAdapter().getInstance());
  },
};
