import { ActionFailure, implement } from '#engine/worker';
import { deny } from './definition.js';

export const denyExecutor = implement(deny, ({ reason }) =>
  Promise.reject(new ActionFailure(reason, { reason }, { permanent: true })),
);
