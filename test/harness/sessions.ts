import { isUnfinished } from '#contracts';
import type { NewSession } from '#sdk';
import type { Session } from '#sessions/api';
import type { Deployment } from './deployment.js';
import { until } from './until.js';

/** Ways to start a deployment's sessions and to wait for them. */
export function sessionsOf(hookline: Deployment) {
  const spawn = async (session: NewSession) => (await hookline.api.sessions.create(session)).sessionId;
  const reaches = (id: string, isThere: (session: Session) => boolean, patienceMs?: number) =>
    until(
      `session ${id}`,
      async () => {
        const session = await hookline.api.sessions.get(id);
        if (isThere(session)) return session;
        throw new Error(`it is ${session.status}`);
      },
      patienceMs,
    );
  const ended = (id: string, patienceMs?: number) =>
    reaches(id, ({ status }) => !isUnfinished(status), patienceMs);
  const run = async (session: NewSession) => ended(await spawn(session));
  return { spawn, reaches, ended, run };
}
