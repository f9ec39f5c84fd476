import { KIB, LIMITS } from '#contracts';
import type { Runner, SessionFields } from '#contracts';
import type { Attempt } from '#worker';
import { inheritedEnvironment } from '#workspace';

/** These are set for the `github` action. An agent could push with one, and Copilot would take it over its own login. */
const NOT_INHERITED = ['GITHUB_TOKEN', 'GH_TOKEN'];

/** An agent's whole environment. A variable that it must not inherit is there as `undefined`. */
export function agentEnvironment(fields: SessionFields, runner: Runner, attempt: Attempt): NodeJS.ProcessEnv {
  const context = JSON.stringify(fields.context);
  if (Buffer.byteLength(context) > LIMITS.commandValueBytes) {
    throw new Error(
      `its context is over the limit of ${LIMITS.commandValueBytes / KIB} KiB for one environment variable`,
    );
  }
  const withheld = NOT_INHERITED.filter((name) => !fields.role.inheritEnv?.includes(name));
  return {
    ...inheritedEnvironment(),
    ...Object.fromEntries(withheld.map((name) => [name, undefined])),
    ...runner.env,
    ...attempt.env,
    HOOKLINE_SESSION_ID: fields.sessionId,
    HOOKLINE_TASK: fields.task,
    HOOKLINE_ROLE: fields.roleName,
    HOOKLINE_CONTEXT: context,
  };
}
