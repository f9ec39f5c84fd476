import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { digestOf } from '#contracts/branch-names';
import { checkoutOf, commitNote, GitHooks, setRefs, tipOf } from '#git';
import type { Git } from '#git';
import type { Handed, WorktreeRecord } from '#workspace';

/** A worktree's record, for one who holds its lock. */
export interface OpenRecord {
  readonly record: WorktreeRecord;
  save(changes: Partial<WorktreeRecord>): Promise<void>;
}

/**
 * A task's work in the user's repository. The branch shows it. Two refs of Hookline's own keep `git gc` from the objects
 * that the checkout borrows, whatever the user does to that branch or to the target.
 */
export class TaskBranch {
  private readonly refs: Record<'work' | 'base', string>;

  constructor(
    private readonly main: Git,
    private readonly open: OpenRecord,
  ) {
    const name = digestOf(`${open.record.subject}\0${open.record.branch}`, 16);
    this.refs = { work: `refs/hookline/work/${name}`, base: `refs/hookline/base/${name}` };
  }

  /** The branch's tip, if someone else has put it there. */
  async foreignTip(): Promise<string | undefined> {
    const { branch, branchTip } = this.open.record;
    const tip = await tipOf(this.main, branch);
    return tip === branchTip || tip === (await this.main.commitOf(this.refs.work)) ? undefined : tip;
  }

  /** A person may have committed to the task's branch in their own repository. */
  async requireIn(commits: string[]): Promise<void> {
    const foreign = await this.foreignTip();
    if (foreign === undefined) return;
    for (const commit of commits) if (await this.main.contains(commit, foreign)) return;
    throw new Error(
      `the branch ${this.open.record.branch} has commits that were not made in the task's worktree; run "git merge ${foreign}" there, then retry`,
    );
  }

  /** Where a new checkout of the task goes on from, if it has had one. A person's commits count if they lose no work. */
  async lastWork(): Promise<Handed | undefined> {
    const { main } = this;
    const { branch, handed } = this.open.record;
    const [foreign, work] = [await this.foreignTip(), await main.commitOf(this.refs.work)];
    const isAhead = foreign !== undefined && (work === undefined || (await main.contains(foreign, work)));
    const commit = isAhead ? foreign : (work ?? (await tipOf(main, branch)));
    if (commit === undefined) return undefined;
    return commit === handed?.commit ? handed : { commit, head: commit };
  }

  /** The branch stays behind if it is checked out, or if moving it would lose a person's commits. */
  async record(handed: Handed, { made = [], base }: { made?: string[]; base?: string } = {}): Promise<void> {
    const { main, refs } = this;
    const earlier = this.open.record;
    const foreign = await this.foreignTip();
    const isFree =
      (foreign === undefined || (await main.contains(handed.commit, foreign))) &&
      !(await checkoutOf(main, earlier.branch));
    await setRefs(main, {
      [refs.work]: handed.commit,
      ...(isFree && { [`refs/heads/${earlier.branch}`]: handed.commit }),
      ...(base !== undefined && { [refs.base]: base }),
    });
    const changes = {
      handed,
      made: [...new Set([...(earlier.made ?? []), ...made])],
      branchTip: isFree ? handed.commit : earlier.branchTip,
    };
    if (JSON.stringify({ ...earlier, ...changes }) === JSON.stringify(earlier)) return;
    await this.open.save(changes);
    if (earlier.handed && earlier.handed.head !== handed.head) await this.announce(earlier.handed.head);
  }

  async keepBase(commit: string): Promise<void> {
    await setRefs(this.main, { [this.refs.base]: commit });
    const others = (this.open.record.baseCommits ?? []).filter((each) => each !== commit);
    await this.open.save({ baseCommits: [...others, commit] });
  }

  async forget({ withBranch }: { withBranch: boolean }): Promise<void> {
    const { main, refs } = this;
    const { branch } = this.open.record;
    // git refuses to delete a branch that the user has checked out.
    if (withBranch && (await tipOf(main, branch)))
      await main.ask('branch', '--delete', '--force', '--', branch);
    await setRefs(main, { [refs.work]: undefined, [refs.base]: undefined });
  }

  /** The hooks that note git's events run only in the user's repository. */
  private async announce(since: string): Promise<void> {
    const { main } = this;
    const { notesFolder, recorder } = await GitHooks.of(main);
    if (!existsSync(recorder)) return;
    const { branch, handed, made = [] } = this.open.record;
    const commits = await main.lines(
      'rev-list',
      '--reverse',
      '--no-merges',
      '--ignore-missing',
      `${handed?.head}`,
      `^${since}`,
    );
    for (const commit of commits.filter((each) => made.includes(each)))
      await writeFile(join(notesFolder, randomUUID()), commitNote(commit, branch, main.env.HOOKLINE_CAUSE));
  }
}
