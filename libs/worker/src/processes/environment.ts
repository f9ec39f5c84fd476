import { childPath, inheritedEnvironment } from '#workspace';

/** What a worker's children inherit, with `hookline` on PATH. */
export function childEnvironment(additions: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const env = { ...inheritedEnvironment(), ...additions };
  return { ...env, PATH: childPath(env.PATH) };
}
