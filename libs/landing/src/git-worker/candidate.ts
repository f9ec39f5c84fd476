import { withTrailer } from '#actions/git';
import { messageOf } from '#contracts';
import type { Attempt } from '#engine/worker';
import { commitTree, mergeTree, pathList, runMergeHooks, setRefs } from '#git';
import type { Git, NewCommit } from '#git';
import type { LandingEntry, VerifyResult, VerifyStep } from '../steps.js';
import { commitThatBrought, landingMessage, workOf } from './history.js';
import { queueRefsOf } from './target.js';
import type { Fetched } from './target.js';

const MAX_CONFLICTING_FILES = 100;

/** The candidate's commits are made apart from any checkout, and are on no branch. */
export class Candidate {
  tip: string;
  readonly merged: VerifyResult['merged'] = [];
  readonly conflicts: VerifyResult['conflicts'] = [];
  /** Oldest first. */
  private readonly made = new Map<string, NewCommit>();

  constructor(
    private readonly git: Git,
    private readonly step: Pick<VerifyStep, 'target'> & Partial<Pick<VerifyStep, 'strategy'>>,
    private readonly base: string,
    private readonly attempt: Attempt,
  ) {
    this.tip = base;
  }

  async takeRemote(remote: Fetched | undefined): Promise<void> {
    if (remote) await this.mergeRemote(remote);
    await setRefs(this.git, {
      [queueRefsOf(this.step.target).fetched]: this.tip === this.base ? undefined : this.tip,
    });
  }

  private async mergeRemote({ source, commit }: Fetched): Promise<void> {
    const { git, tip, step } = this;
    if (await git.contains(tip, commit)) return;
    if (await git.contains(commit, tip)) {
      this.tip = commit;
      return;
    }
    const { tree, conflicts } = await mergeTree(git, tip, commit);
    if (conflicts)
      throw new Error(
        `${step.target} conflicts with ${source} in ${pathList(conflicts)}; merge the two yourself`,
      );
    const message = withTrailer(`Merge ${source} into ${step.target}`, this.attempt);
    await this.add({ tree, parents: [tip, commit], message });
  }

  async mergeEntries(entries: LandingEntry[]): Promise<void> {
    const start = this.tip;
    for (const entry of entries) {
      await this.mergeEntry(entry, start).catch((error: unknown) => {
        throw new Error(`${entry.subject} cannot be merged into ${this.step.target}: ${messageOf(error)}`);
      });
    }
  }

  /** Runs the user's git hooks on each commit. If they change a message, the commits are made again with the same trees. */
  async runHooks(inside: Git): Promise<void> {
    const remade = new Map<string, string>();
    const current = (commit: string): string => remade.get(commit) ?? commit;
    for (const [commit, draft] of this.made) {
      const parents = draft.parents.map(current);
      const message = await runMergeHooks(inside, { ...draft, parents });
      if (message !== draft.message || remade.size > 0)
        remade.set(commit, await commitTree(this.git, { ...draft, parents, message }));
    }
    this.tip = current(this.tip);
    for (const each of this.merged) each.commitHash = current(each.commitHash);
  }

  private async mergeEntry(entry: LandingEntry, start: string): Promise<void> {
    const { git, tip } = this;
    const { subject, commit } = entry;
    const earlier = await commitThatBrought(git, tip, commit).catch(async (error: unknown) => {
      throw (await git.commitOf(commit))
        ? error
        : new Error(`the repository does not have its commit ${commit}`);
    });
    if (earlier !== undefined) {
      this.merged.push({ subject, commitHash: earlier });
      return;
    }

    const work = workOf(git, this.attempt, entry, this.step.target);
    const { tree, conflicts, hasRemoved } = await work.merge(tip, commit);
    if (conflicts) {
      const files = tip === start ? conflicts : (await work.merge(start, commit)).conflicts;
      if (files) this.conflicts.push({ subject, files: files.slice(0, MAX_CONFLICTING_FILES) });
      return;
    }
    const parents = this.step.strategy === 'merge' && !hasRemoved ? [tip, commit] : [tip];
    await this.add({ tree, parents, message: landingMessage({ ...entry, commit }, this.attempt) });
    this.merged.push({ subject, commitHash: this.tip });
  }

  private async add(commit: NewCommit): Promise<void> {
    this.tip = await commitTree(this.git, commit);
    this.made.set(this.tip, commit);
  }
}
