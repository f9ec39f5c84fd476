import type { Service } from '#engine/service';
import { IS_OFFLINE } from '../../../libs/attention/src/orchestrator/service-checks.js';
import { apiModule } from '../../../libs/engine/src/http/api-module.js';
import { acceptJson } from '../../../libs/engine/src/http/json-body.js';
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
