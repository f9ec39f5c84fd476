import { existsSync, realpathSync } from 'node:fs';
import { delimiter, isAbsolute } from 'node:path';
import { HooklineError } from '#contracts';
import type { ServiceDefinition } from './service-manager.js';

/** The variables that locate the trust record, the agent CLIs' logins and certificates, and that set the locale. */
const LOCATIONS = [
  ...['XDG_CONFIG_HOME', 'CLAUDE_CONFIG_DIR', 'CODEX_HOME', 'COPILOT_HOME', 'GEMINI_CLI_HOME'],
  ...['NODE_EXTRA_CA_CERTS', 'LANG', 'LC_ALL', 'TZ'],
];
/** Variables that agents, git and hooks commonly need, but that are saved only when `--env` names them. */
const CREDENTIAL = /_(API_KEY|TOKEN|BASE_URL)$|^HTTPS?_PROXY$|^SSH_AUTH_SOCK$/i;

/** A service inherits nothing from the shell, so its variables are saved. `named` come from `--env`. */
export function serviceEnvironment(
  shell: NodeJS.ProcessEnv,
  named: string[],
  declaredSecrets: string[],
): Pick<ServiceDefinition, 'environment' | 'privateEnvironment'> & { leftOut: string[] } {
  const given = Object.entries(shell).flatMap(([name, value]) => (value ? [[name, value] as const] : []));
  const pick = (isWanted: (name: string) => boolean): Record<string, string> =>
    Object.fromEntries(given.filter(([name]) => isWanted(name)));
  const unset = named.findIndex((name) => !given.some(([each]) => each === name));
  // The argument is not repeated in full, since it may be NAME=SECRET.
  if (unset >= 0)
    throw new HooklineError(
      'invalid-request',
      `--env takes the name of a variable that this shell exports; export ${named[unset]?.split('=')[0]}, and give only its name`,
    );

  // A relative entry would let the repository supply the programs.
  const PATH = [...new Set(shell.PATH?.split(delimiter).filter(isAbsolute).map(lastingPath))].join(delimiter);
  const isSaved = (name: string): boolean => name.startsWith('HOOKLINE_') || named.includes(name);
  const mayBeNeeded = (name: string): boolean => declaredSecrets.includes(name) || CREDENTIAL.test(name);
  return {
    environment: { PATH, ...pick((name) => LOCATIONS.includes(name)) },
    privateEnvironment: pick(isSaved),
    leftOut: Object.keys(pick((name) => mayBeNeeded(name) && !isSaved(name))).sort(),
  };
}

/**
 * Another name for a path, if that one lasts longer. fnm gives each shell a link that a reboot removes, and Homebrew and
 * Snap keep each version in a folder that an upgrade removes.
 */
export function lastingPath(path: string): string {
  if (path.includes('/fnm_multishells/') && existsSync(path)) return realpathSync(path);
  const unversioned = path
    .replace(/\/Cellar\/([^/]+)\/[^/]+/, '/opt/$1')
    .replace(/^(\/snap\/[^/]+)\/\d+/, '$1/current');
  return existsSync(unversioned) ? unversioned : path;
}
