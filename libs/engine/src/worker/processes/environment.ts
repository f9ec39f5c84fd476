import type { Config } from '#contracts';
import { sandboxVariables } from '#contracts/sandbox';
import {
  credentialsIn,
  INHERIT_VARIABLE,
  inheritedGlobs,
  taskEnvironment,
} from '#contracts/task-environment';
import type { Secrets } from '#sdk/secrets';
import { childPath, inheritedEnvironment, setting } from '#workspace';
import type { ProcessOwner } from '../attempt.js';

export interface ChildEnvironment {
  env: NodeJS.ProcessEnv;
  secrets: Secrets;
  withheld: string[];
}

export function childEnvironment(additions: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return withPath({ ...inheritedEnvironment(), ...additions });
}

export function confinedEnvironment(
  attempt: ProcessOwner,
  given: NodeJS.ProcessEnv,
  inherit: string[] = [],
): ChildEnvironment {
  // The `hookline` command can mask a secret in its requests only if it has that secret under its own name.
  const handed = attempt.secrets.names.filter((name) => {
    const secret = process.env[name];
    return secret && Object.values(given).some((value) => value?.includes(secret));
  });
  const globs = [...inheritedGlobs(attempt.env), ...inherit, ...handed];
  const { env: inherited, withheld } = taskEnvironment(inheritedEnvironment(), globs);
  // Without `CI`, some test scripts watch for changes and never end.
  const env = withPath({ CI: 'true', ...inherited, ...given, ...attempt.env });
  const credentials = credentialsIn(env);
  const names = new Set([...attempt.secrets.names, ...credentials.map(([name]) => name)]);
  return {
    env: { ...env, HOOKLINE_SECRETS: [...names].join(',') },
    secrets: attempt.secrets.with(credentials.map(([, credential]) => credential)),
    withheld: withheld.filter((name) => env[name] === inherited[name]),
  };
}

/** These settings go with a task's variables, so that they reach each git and each program that is started for it. */
export function confinementVariables({
  inheritEnv = [],
  sandbox,
}: Pick<Config, 'inheritEnv' | 'sandbox'>): Record<string, string> {
  const inherited = [...inheritEnv, setting('INHERIT_ENV') ?? []].flat().join(',');
  return { ...(inherited !== '' && { [INHERIT_VARIABLE]: inherited }), ...sandboxVariables(sandbox) };
}

function withPath(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return { ...env, PATH: childPath(env.PATH) };
}
