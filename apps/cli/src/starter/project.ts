import { appendFile, mkdir, readFile } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { hasCode, MissingDependency, VENDORS } from '#contracts';
import type { Vendor } from '#contracts';
import { Git, NO_PERSONAL_EXCLUDES, tipOf } from '#git';
import { hasProgram } from '#workspace';
import { findToolchain } from './toolchains.js';
import type { Toolchain } from './toolchains.js';

export interface Project {
  runner?: Vendor;
  /** A second CLI, whose model does not share the author's blind spots. */
  reviewer?: Vendor;
  toolchain?: Toolchain;
  branch: string;
  /** A folder beside the repository, as a path from the workspace. */
  worktreeRoot: string;
  obstacles: string[];
  excluded: string[];
}

const USUAL_BRANCHES = ['main', 'master', 'trunk'];

export async function prepareProject(root: string): Promise<Project> {
  const found = await Promise.all(VENDORS.map((vendor) => hasProgram(vendor, root)));
  const anyGit = new Git(root, new AbortController().signal);
  const top = await anyGit.ask('rev-parse', '--show-toplevel').catch((error: unknown) => {
    if (!(error instanceof MissingDependency)) throw error;
    return undefined;
  });
  const git = top === undefined ? undefined : anyGit;
  // A file that git ignores, as some projects do their lock file, is in no fresh checkout.
  const toolchain = await findToolchain(async (name) => {
    const text = await readFile(join(root, name)).catch(ifUnreadable);
    return text && !(await git?.ask('check-ignore', '--', name)) ? new TextDecoder().decode(text) : undefined;
  });
  const branch = (git && (await defaultBranch(git))) ?? 'main';
  const folder = top ?? root;
  const [runner, reviewer] = VENDORS.filter((_, index) => found[index]);
  return {
    runner,
    reviewer,
    toolchain,
    branch,
    // `worktree.root` refuses what looks like a variable or a template.
    worktreeRoot: relative(
      root,
      join(dirname(folder), `${basename(folder).replace(/[${}]/g, '_')}.worktrees`),
    ),
    obstacles: await obstaclesOf(git, branch, toolchain),
    excluded: git && toolchain ? await exclude(git, toolchain.generates) : [],
  };
}

async function defaultBranch(git: Git): Promise<string | undefined> {
  const current = await git.branch();
  const remote = await git.ask('symbolic-ref', '--quiet', 'refs/remotes/origin/HEAD');
  const usual = USUAL_BRANCHES.toSorted((a, b) => Number(b === current) - Number(a === current));
  for (const name of remote ? [remote.replace('refs/remotes/origin/', ''), ...usual] : usual)
    if (await tipOf(git, name)) return name;
  return current;
}

async function obstaclesOf(git: Git | undefined, branch: string, toolchain?: Toolchain): Promise<string[]> {
  if (!git)
    return [
      'This folder is not a git repository, or git is missing, and tasks need one. Run "git init", and commit.',
    ];
  if (!(await tipOf(git, branch)))
    return [`The branch ${branch} has no commit yet, and tasks start from it. Commit your files there.`];
  if (
    toolchain &&
    (await git.ask('cat-file', '-e', `refs/heads/${branch}:./${toolchain.file}`)) === undefined
  )
    return [`${toolchain.file} is not committed on ${branch}, and tasks start from there. Commit it.`];
  return [];
}

async function exclude(git: Git, patterns: string[]): Promise<string[]> {
  // A task's commit is refused over a file that only the user's global ignore file lists.
  const repository = git.with(NO_PERSONAL_EXCLUDES);
  const missing: string[] = [];
  for (const pattern of patterns)
    if (!(await repository.ask('check-ignore', '--no-index', '--', `${pattern.replace('*', 'x')}x`)))
      missing.push(pattern);
  if (missing.length > 0) {
    const path = resolve(await git.sharedFolder(), 'info/exclude');
    await mkdir(dirname(path), { recursive: true });
    await appendFile(path, `\n${missing.join('\n')}\n`);
  }
  return missing;
}

function ifUnreadable(error: unknown): undefined {
  if (!hasCode(error, 'ENOENT', 'EISDIR')) throw error;
}
