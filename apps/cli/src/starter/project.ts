import { readFileSync } from 'node:fs';
import { appendFile, mkdir } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { glob } from 'tinyglobby';
import { hasCode, MissingDependency, VENDORS } from '#contracts';
import type { Vendor } from '#contracts';
import { isSandboxOffHere, sandboxProblem } from '#sandbox/host';
import { Git, NO_PERSONAL_EXCLUDES, tipOf } from '#git';
import { hasProgram } from '#workspace';
import { ProjectFiles } from './project-files.js';
import { findCommands } from './toolchains.js';
import type { ProjectCommands } from './toolchains.js';

export interface Project {
  runner?: Vendor;
  /** A second CLI, whose model does not share the author's blind spots. */
  reviewer?: Vendor;
  commands: ProjectCommands;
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
  const commands = findCommands(await filesOf(root, git));
  const branch = (git && (await defaultBranch(git))) ?? 'main';
  const folder = top ?? root;
  const [runner, reviewer] = VENDORS.filter((_, index) => found[index]);
  return {
    runner,
    reviewer,
    commands,
    branch,
    // `worktree.root` refuses what looks like a variable or a template.
    worktreeRoot: relative(
      root,
      join(dirname(folder), `${basename(folder).replace(/[${}]/g, '_')}.worktrees`),
    ),
    obstacles: [...(await obstaclesOf(git, branch, commands.files)), ...(await sandboxObstacles())],
    excluded: git ? await exclude(git, commands.generates) : [],
  };
}

/** A file that git ignores, as some projects do their lock file, is in no fresh checkout. */
async function filesOf(root: string, git: Git | undefined): Promise<ProjectFiles> {
  const paths = git
    ? await git.names('ls-files', '-z', '--cached', '--others', '--exclude-standard')
    : await glob('**', { cwd: root, dot: true, deep: 2 });
  const installed = /(^|\/)(node_modules|\.?venv)\//;
  return new ProjectFiles(paths.filter((path) => !installed.test(path)).sort(), (path) => {
    try {
      return new TextDecoder().decode(readFileSync(join(root, path)));
    } catch (error) {
      if (!hasCode(error, 'ENOENT', 'EISDIR')) throw error;
      return '';
    }
  });
}

async function defaultBranch(git: Git): Promise<string | undefined> {
  const current = await git.branch();
  const remote = await git.ask('symbolic-ref', '--quiet', 'refs/remotes/origin/HEAD');
  const usual = USUAL_BRANCHES.toSorted((a, b) => Number(b === current) - Number(a === current));
  for (const name of remote ? [remote.replace('refs/remotes/origin/', ''), ...usual] : usual)
    if (await tipOf(git, name)) return name;
  return current;
}

async function sandboxObstacles(): Promise<string[]> {
  const problem = isSandboxOffHere() ? undefined : await sandboxProblem();
  return problem === undefined ? [] : [`${problem.replace(/^t/, 'T')}.`];
}

async function obstaclesOf(git: Git | undefined, branch: string, files: string[]): Promise<string[]> {
  if (!git)
    return [
      'This folder is not a git repository, or git is missing, and tasks need one. Run "git init", and commit.',
    ];
  if (!(await tipOf(git, branch)))
    return [`The branch ${branch} has no commit yet, and tasks start from it. Commit your files there.`];
  for (const file of files)
    if ((await git.ask('cat-file', '-e', `refs/heads/${branch}:./${file}`)) === undefined)
      return [`${file} is not committed on ${branch}, and tasks start from there. Commit it.`];
  return [];
}

async function exclude(git: Git, patterns: string[]): Promise<string[]> {
  // A task's commit is refused over a file that only the user's global ignore file lists.
  const repository = git.with(NO_PERSONAL_EXCLUDES);
  const missing: string[] = [];
  for (const pattern of patterns)
    if (!(await repository.ask('check-ignore', '--no-index', '--', pattern.replace(/\*|(?<=\/)$/g, 'x'))))
      missing.push(pattern);
  if (missing.length > 0) {
    const path = resolve(await git.sharedFolder(), 'info/exclude');
    await mkdir(dirname(path), { recursive: true });
    await appendFile(path, `\n${missing.join('\n')}\n`);
  }
  return missing;
}
