import { MissingDependency, REPOSITORY } from '#contracts';
import { setting } from '#workspace';
import type { Git } from './git.js';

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
  const url = (await git.ask('config', 'remote.origin.url')) ?? '';
  const [, path = ''] = /^(?:\w+:\/\/[^/]+\/|[^/:]+:)(.+?)(?:\.git)?\/?$/.exec(url) ?? [];
  if (REPOSITORY.test(path)) return path;
  throw new MissingDependency(
    'the origin remote names no GitHub repository; give "repository", or set github.repository in config.yaml',
  );
}
