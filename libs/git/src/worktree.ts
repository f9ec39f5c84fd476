import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { ifMissing, MissingDependency, parseTaskName } from '#contracts';
import type { Workspace } from '#workspace';
import type { Git } from './git.js';
import { withLock } from './lock.js';

const TASK_BRANCHES = /^refs\/heads\/hookline\/tasks?\//;

/** A task's own checkout and branch. Both are named after the task, so every worker finds them without being told. */
export class Worktree {
  readonly branch: string;
  readonly path: string;
  /** Written once it is prepared. It holds the folder in it that stands for the workspace's root. */
  private readonly marker: string;

  constructor(
    private readonly workspace: Workspace,
    readonly subject: string,
  ) {
    const { chainId, taskId } = parseTaskName(subject);
    const name = chainId === undefined ? `task/${asRef(taskId)}` : `tasks/${asRef(chainId)}/${asRef(taskId)}`;
    this.branch = `hookline/${name}`;
    this.path = join(homeOf(workspace), name);
    this.marker = join(homeOf(workspace), 'ready', subject.replace('/', '='));
  }

  static async list(workspace: Workspace): Promise<Worktree[]> {
    const names = (await readdir(join(homeOf(workspace), 'ready')).catch(ifMissing)) ?? [];
    return names.map((name) => new Worktree(workspace, name.replace('=', '/')));
  }

  /** Where a chain's tasks start from, and are merged. */
  static branchOfChain({ id, metadata }: { id: string; metadata: { branch?: unknown } }): string {
    return typeof metadata.branch === 'string' ? metadata.branch : `hookline/chain/${asRef(id)}`;
  }

  /** Where the task's work runs, if it has a worktree. */
  get folder(): string | undefined {
    return existsSync(this.marker) ? join(this.path, readFileSync(this.marker, 'utf8')) : undefined;
  }

  /** Checks it out and prepares it, unless that is done. `base` is created from the main checkout's commit if it is new. */
  async ensure(
    git: Git,
    base: string | undefined,
    prepare: (folder: string) => Promise<void>,
  ): Promise<string> {
    return withLock(`${this.path}.lock`, git.signal, async () => {
      const { folder: ready } = this;
      if (ready !== undefined && existsSync(ready)) return ready;
      if ((await git.commitOf('HEAD')) === undefined)
        throw new MissingDependency('a worktree needs a git repository with a commit');

      await writeFile(join(homeOf(this.workspace), '.gitignore'), '*\n');
      if (!existsSync(join(this.path, '.git'))) await git.exclusively(() => this.checkOut(git, base));
      const folder = join(this.path, await git.run('rev-parse', '--show-prefix'));
      await prepare(folder);
      await mkdir(dirname(this.marker), { recursive: true });
      await writeFile(this.marker, relative(this.path, folder));
      return folder;
    });
  }

  /** Removes it only if nothing would be lost: no uncommitted work, and no commit that only a task's branch has. */
  async removeIfMerged(git: Git, isStillIdle: () => Promise<boolean>): Promise<boolean> {
    return withLock(`${this.path}.lock`, git.signal, async () => {
      const isThere = existsSync(join(this.path, '.git'));
      const inside = git.in(this.path);
      if (isThere && (await inside.run('status', '--porcelain', '--untracked-files=normal')) !== '')
        return false;
      const tips = [
        await git.commitOf(`refs/heads/${this.branch}`),
        isThere ? await inside.commitOf('HEAD') : undefined,
      ];
      for (const tip of new Set(tips)) if (tip !== undefined && !(await isMerged(git, tip))) return false;
      if (!(await isStillIdle())) return false;

      await git.exclusively(async () => {
        await (isThere
          ? git.run('worktree', 'remove', this.path)
          : git.ask('worktree', 'remove', '--force', this.path));
        if (tips[0] !== undefined) await git.run('branch', '--delete', '--force', this.branch);
      });
      await rm(this.marker);
      return true;
    });
  }

  private async checkOut(git: Git, base: string | undefined): Promise<void> {
    if (base !== undefined && (await git.commitOf(`refs/heads/${base}`)) === undefined)
      await git.run('branch', '--', base);
    // git still lists a worktree whose folder was deleted, and would refuse its place and its branch.
    if (!existsSync(this.path)) await git.ask('worktree', 'remove', '--force', this.path);
    const hasBranch = (await git.commitOf(`refs/heads/${this.branch}`)) !== undefined;
    const start = base === undefined ? 'HEAD' : `refs/heads/${base}`;
    await git.run(
      'worktree',
      'add',
      '--quiet',
      ...(hasBranch ? [this.path, this.branch] : ['-b', this.branch, this.path, start]),
    );
  }
}

function homeOf({ definitionsDir }: Workspace): string {
  return join(definitionsDir, 'worktrees');
}

async function isMerged(git: Git, commit: string): Promise<boolean> {
  const holders = await git.run('for-each-ref', '--format=%(refname)', '--contains', commit, 'refs/heads');
  return holders.split('\n').some((ref) => ref !== '' && !TASK_BRANCHES.test(ref));
}

/** An id may hold dots where a branch's name may not. */
function asRef(id: string): string {
  if (!/\.\.|\.$|\.lock$/.test(id)) return id;
  return `${id.replaceAll('.', '_')}-${createHash('sha256').update(id).digest('hex').slice(0, 8)}`;
}
