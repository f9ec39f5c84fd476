import { KIB, LIMITS } from '#contracts';
import type { SessionFields } from '#contracts';
import { confinedEnvironment } from '#engine/worker';
import type { Attempt, ChildEnvironment } from '#engine/worker';
import { ownVariables } from './runners/own-variables.js';

export function agentEnvironment(fields: SessionFields, attempt: Attempt): ChildEnvironment {
  const { runner, role } = fields;
  const context = JSON.stringify(fields.context);
  if (Buffer.byteLength(context) > LIMITS.commandValueBytes) {
    throw new Error(
      `its context is over the limit of ${LIMITS.commandValueBytes / KIB} KiB for one environment variable`,
    );
  }
  const given = {
    ...runner?.env,
    HOOKLINE_SESSION_ID: fields.sessionId,
    HOOKLINE_TASK: fields.task,
    HOOKLINE_ROLE: fields.roleName,
    HOOKLINE_CONTEXT: context,
  };
  const own = runner ? ownVariables(runner, process.env) : [];
  return confinedEnvironment(attempt, given, [...own, ...(role.inheritEnv ?? [])]);
}
