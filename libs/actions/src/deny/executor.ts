import { ActionFailure, implement } from '#worker';
import { deny } from './definition.js';

export const denyExecutor = implement(deny, ({ reason }) =>
  Promise.reject(new ActionFailure(reason, { reason }, { permanent: true })),
);
