import { withTrailer } from '#actions/git';
import { messageOf } from '#contracts';
import type { Attempt } from '#engine/worker';
import { commitTree, mergeTree, pathList, runMergeHooks, setRefs } from '#git';
import type { Git, NewCommit } from '#git';
import type { LandingEntry, Turn, VerifyResult, VerifyStep } from '../steps.js';
import { commitThatBrought, landingMessage, tasksThatChanged, workOf } from './history.js';
import type { Resolver } from './resolver.js';
import { queueRefsOf } from './target.js';
import type { Fetched } from './target.js';

const MAX_CONFLICTING_FILES = 100;

/** The candidate's commits are made apart from any checkout, and are on no branch. */
export class Candidate {
  tip: string;
  readonly merged: VerifyResult['merged'] = [];
  readonly conflicts: VerifyResult['conflicts'] = [];
  readonly deferred: NonNullable<VerifyResult['deferred']> = [];
  /** Oldest first. */
  private readonly made = new Map<string, NewCommit>();

  constructor(
    private readonly git: Git,
    private readonly step: Pick<VerifyStep, 'target'> & Partial<Pick<VerifyStep, 'strategy' | 'turns'>>,
    private readonly base: string,
    private readonly attempt: Attempt,
    private readonly resolver?: Resolver,
  ) {
    this.tip = base;
  }

  /** The tip's tree, or where that is not known, the tip itself. */
  get content(): string {
    return this.made.get(this.tip)?.tree ?? this.tip;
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
    const { tree: marked, conflicts, hasRemoved } = await work.merge(tip, commit);
    if (await this.mustWait(subject, marked)) return;
    const merge = conflicts
      ? ((await this.resolver?.resolve((await work.against(tip, commit)).ours, commit)) ?? { unresolved: [] })
      : { tree: marked, findings: undefined };
    if ('unresolved' in merge) {
      // With an earlier entry in the candidate, this one is tried again once that has landed or left.
      if (tip !== start) return;
      const files = (merge.unresolved.length > 0 ? merge.unresolved : (conflicts ?? [])).slice(
        0,
        MAX_CONFLICTING_FILES,
      );
      this.conflicts.push({ subject, files, met: await tasksThatChanged(git, files, commit, tip) });
      return;
    }
    const { tree, findings } = merge;
    const parents = this.step.strategy === 'merge' && !hasRemoved ? [tip, commit] : [tip];
    await this.add({ tree, parents, message: landingMessage({ ...entry, commit }, this.attempt) });
    this.merged.push({ subject, commitHash: this.tip, findings });
  }

  /** Whether the entry changes a file for which another task has the next turn, or is about to get it. */
  private async mustWait(subject: string, tree: string): Promise<boolean> {
    const { turns = [] } = this.step;
    const own = turns.findIndex((turn) => turn.subject === subject);
    const earlier = own < 0 ? turns : turns.slice(0, own);
    if (earlier.length + this.conflicts.length === 0) return false;
    const changed = await (
      await this.git.top()
    ).names('diff-tree', '-r', '--name-only', '-z', this.tip, tree);
    const isMet = ({ files }: Turn): boolean => files.some((file) => changed.includes(file));
    const behind = earlier.find(isMet)?.subject;
    if (behind !== undefined) this.deferred.push({ subject, behind });
    return behind !== undefined || this.conflicts.some(isMet);
  }

  private async add(commit: NewCommit): Promise<void> {
    this.tip = await commitTree(this.git, commit);
    this.made.set(this.tip, commit);
  }
}
