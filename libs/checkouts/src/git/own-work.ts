import { mergeTree } from '#git';
import type { Git } from '#git';
import type { Workspace } from '#workspace';
import { landingsSince } from './landing-trailers.js';
import { Worktree } from './worktree.js';

/**
 * A task's own work is what it added to the commit that it started from, and to the targets merged in since. git's own
 * merge base says otherwise after a squash, and after someone has rewritten the target.
 */
export class OwnWork {
  private readonly worktree: Worktree;

  constructor(
    private readonly git: Git,
    workspace: Workspace,
    subject: string,
    private readonly target: string | undefined,
  ) {
    this.worktree = new Worktree(workspace, subject);
  }

  /**
   * `tip`, as it is to be merged or compared with `commit`: a commit with the tree of `tip`, and as further parents what
   * `commit` holds that `tip` has squashed or removed. With `hasRemoved`, `commit` must not become the target's ancestor.
   */
  async against(tip: string, commit: string): Promise<{ ours: string; hasRemoved: boolean }> {
    const { git } = this;
    const brought = new Set(await git.lines('rev-list', `${tip}..${commit}`));
    const [landings, removed] = await Promise.all([
      landingsSince(git, commit, tip),
      this.removedAmong(brought, tip),
    ]);
    const squashed = landings.flatMap(({ approved }) => (brought.has(approved) ? approved : []));
    const parents = [...squashed, ...removed].flatMap((parent) => ['-p', parent]);
    const message = 'Merge work that was squashed or removed';
    return {
      ours:
        parents.length === 0
          ? tip
          : await git.run('commit-tree', '-p', tip, ...parents, '-m', message, `${tip}^{tree}`),
      hasRemoved: removed.length > 0,
    };
  }

  async merge(
    tip: string,
    commit: string,
  ): Promise<{ tree: string; conflicts?: string[]; hasRemoved: boolean }> {
    const { ours, hasRemoved } = await this.against(tip, commit);
    return { ...(await mergeTree(this.git, ours, commit)), hasRemoved };
  }

  /** The commit from which the changes of `commits`, taken together, are the task's own. */
  async base(tip: string, ...commits: [string, ...string[]]): Promise<string> {
    const base = await this.git.ask('merge-base', (await this.against(tip, commits[0])).ours, ...commits);
    if (base === undefined) throw new Error("the task's branch has no history in common with its target");
    return base;
  }

  /** The newest of some commits that were once on the target, and that someone has since taken off it. */
  private async removedAmong(commits: Set<string>, tip: string): Promise<string[]> {
    const { git, target, worktree } = this;
    if (target === undefined || commits.size === 0) return [];
    const ref = `refs/heads/${target}`;
    // The reflog also has the tips that an agent merged, and the record outlasts `git reflog expire`.
    const logged = (await git.ask('rev-list', '--walk-reflogs', ref, '--'))?.split('\n') ?? [];
    const revisions = [...new Set([...logged, ...worktree.baseCommits]), `^${tip}`, `^${ref}`].filter(
      Boolean,
    );
    const walk = ['rev-list', '--first-parent', '--ignore-missing', '--stdin'];
    const former = (await git.attempt(walk, `${revisions.join('\n')}\n`)).stdout.split('\n');
    const candidates = former.filter((commit) => commits.has(commit));
    if (candidates.length === 0) return [];

    // A person may have tried the task's own commits on the target, and taken them off again.
    const made = await worktree.commitsMade(git);
    const removed = candidates.filter((commit) => !made.has(commit));
    return removed.length === 0 ? [] : git.lines('merge-base', '--independent', ...removed);
  }
}
