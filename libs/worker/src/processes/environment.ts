import { childPath } from '#workspace';

/** The worker's environment less all of Hookline's own settings, which hold its credentials, with `hookline` on PATH. */
export function childEnvironment(additions: Record<string, string>): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('HOOKLINE_'));
  const env = { ...Object.fromEntries(inherited), ...additions };
  return { ...env, PATH: childPath(env.PATH) };
}
