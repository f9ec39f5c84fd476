import { execa } from 'execa';
import { MissingDependency, REPOSITORY } from '#contracts';
import { setting } from '#workspace';
import type { Git } from './git.js';

const PUBLIC_API = 'https://api.github.com';
const OTHER_FORGES = /gitlab|bitbucket|codeberg|gitea|forgejo|azure\.com|visualstudio\.com|\bsr\.ht/;

/** Commands in the user's checkout inherit `GITHUB_TOKEN` and `GH_TOKEN`, but never Hookline's own variable. */
export function githubToken(): string {
  const token = setting('GITHUB_TOKEN') ?? (process.env.GITHUB_TOKEN?.trim() || process.env.GH_TOKEN?.trim());
  if (token) return token;
  throw new MissingDependency("set HOOKLINE_GITHUB_TOKEN or GITHUB_TOKEN in the git-worker's environment");
}

export async function repositoryOf(given: string | undefined, git: Git): Promise<string> {
  if (given !== undefined) {
    if (REPOSITORY.test(given)) return given;
    throw new Error(`"repository" must be OWNER/NAME, not "${given}"`);
  }
  const path = await repositoryAt(git, 'origin');
  if (path !== undefined) return path;
  throw new MissingDependency(
    'the origin remote names no GitHub repository; give "repository", or set github.repository in config.yaml',
  );
}

/** The `OWNER/NAME` in a remote's address. */
export async function repositoryAt(git: Git, remote: string): Promise<string | undefined> {
  const path = partsOf(await git.ask('config', `remote.${remote}.url`))?.path;
  return path !== undefined && REPOSITORY.test(path) ? path : undefined;
}

/** The API's address, which is the only one that the token is sent to. */
export async function githubApiOf(given: string | undefined, git: Git): Promise<string> {
  const set = (given ?? process.env.GITHUB_API_URL)?.replace(/\/+$/, '');
  if (set) return set;
  const origin =
    partsOf(await git.ask('remote', 'get-url', 'origin')) ??
    partsOf(await git.ask('config', 'remote.origin.url'));
  if (!origin) return PUBLIC_API;
  const isWeb = origin.scheme.startsWith('http');
  const host = (isWeb ? origin.host : await hostBehindSshAlias(origin.host)).toLowerCase();
  if (/(^|\.)github\.com$/.test(host)) return PUBLIC_API;
  if (host.endsWith('.ghe.com')) return `https://api.${host}`;
  if (OTHER_FORGES.test(host))
    throw new MissingDependency(
      `the origin remote is on ${host}, which is not GitHub; set github.baseUrl in config.yaml`,
    );
  return `${isWeb ? origin.scheme : 'https'}://${host}/api/v3`;
}

function partsOf(url = ''): { scheme: string; host: string; path: string } | undefined {
  const [, scheme = 'ssh', inUrl, inShortForm, path] =
    /^(?:(\w+):\/\/(?:[^/]*@)?([^/]+)\/|(?:[^/:]*@)?([^/:]+):(?!\/\/))(.+?)(?:\.git)?\/?$/.exec(url) ?? [];
  const host = inUrl ?? inShortForm;
  return host === undefined || path === undefined ? undefined : { scheme, host, path };
}

/** People with two accounts give each an alias, such as `github.com-work`. `ssh -G` only prints settings. */
async function hostBehindSshAlias(hostAndPort: string): Promise<string> {
  const host = hostAndPort.replace(/:\d+$/, '');
  if (host === 'github.com') return host;
  const { stdout } = await execa('ssh', ['-G', '--', host], { reject: false, stdin: 'ignore' });
  return /^hostname (\S+)/m.exec(stdout)?.[1] ?? host;
}
