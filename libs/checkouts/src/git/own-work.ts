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
  /** `git` is in the user's repository. The methods take commits, never names. */
  constructor(
    private readonly git: Git,
    private readonly workspace: Workspace,
    private readonly subject: string,
    private readonly target: string | undefined,
    /** The commits that were taken off the branch of the task's chain. */
    private readonly dropped: string[] = [],
  ) {}

  /**
   * `tip`, as it is to be merged or compared with `commit`: a commit with the tree of `tip`, and as further parents what
   * `commit` holds that `tip` has squashed or removed. With `hasRemoved`, `commit` must not become the target's ancestor.
   */
  async against(tip: string, commit: string): Promise<{ ours: string; hasRemoved: boolean }> {
    const { git } = this;
    const { brought } = await commitsBetween(this.git, tip, commit);
    const [landings, removed] = await Promise.all([
      brought.size === 0 ? [] : landingsSince(git, commit, tip),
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
    const { ours } = await this.against(tip, commits[0]);
    const { brought, boundary } = await commitsBetween(this.git, tip, commits[0]);
    const plain = brought.size === 0 ? [commits[0]] : boundary;
    const isPlain = ours === tip && commits.length === 1 && plain.length === 1;
    const base = isPlain ? plain[0] : await this.git.ask('merge-base', ours, ...commits);
    if (base === undefined) throw new Error("the task's branch has no history in common with its target");
    return base;
  }

  /** The newest of some commits that were once on the target, and that someone has since taken off it. */
  private async removedAmong(commits: Set<string>, tip: string): Promise<string[]> {
    const { git, target } = this;
    const { baseCommits = [], made = [] } = new Worktree(this.workspace, this.subject).record;
    // A person may have tried the task's own commits on the target, and taken them off again.
    const others = [...commits].filter((commit) => !made.includes(commit));
    if (target === undefined || others.length === 0) return [];
    const ref = `refs/heads/${target}`;
    // The reflog also has the tips that an agent merged, and the record outlasts `git reflog expire`.
    const logged = (await git.ask('rev-list', '--walk-reflogs', ref, '--'))?.split('\n') ?? [];
    const revisions = [...new Set([...logged, ...baseCommits, ...this.dropped]), `^${tip}`, `^${ref}`].filter(
      Boolean,
    );
    const walk = ['rev-list', '--first-parent', '--ignore-missing', '--stdin'];
    const former = (await git.attempt(walk, `${revisions.join('\n')}\n`)).stdout.split('\n');
    const removed = others.filter((commit) => former.includes(commit));
    return removed.length === 0 ? [] : git.lines('merge-base', '--independent', ...removed);
  }
}

/** The commits that `commit` has and `tip` lacks, and those of `tip` that they build on. */
export async function commitsBetween(
  git: Git,
  tip: string,
  commit: string,
): Promise<{ brought: Set<string>; boundary: string[] }> {
  const lines =
    tip === commit ? [] : (await git.once('rev-list', '--boundary', `${tip}..${commit}`)).split('\n');
  return {
    brought: new Set(lines.filter((line) => /^\w/.test(line))),
    boundary: lines.flatMap((line) => (line.startsWith('-') ? line.slice(1) : [])),
  };
}
