import { existsSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { join, relative, resolve } from 'node:path';
import { ifMissing, messageOf } from '#contracts';
import { madeUnique } from '#contracts/branch-names';
import { pathList, sharedFolderAround, tipOf, withLock } from '#git';
import type { Git } from '#git';
import { removeLeftFolder } from '#sandbox/host';
import { folderOf, isOfOriginal, isPending, ORIGIN_FILE, pathOf, placeOf, WorktreeRecords } from '#workspace';
import type { Handed, KeepReason, Workspace, WorktreeRecord } from '#workspace';
import type { StartingPoint } from '../starting-point.js';
import { Checkout, keepsInstall } from './checkout.js';
import type { Preparation } from './checkout.js';
import { hasFiles } from './files.js';
import { headLogOf } from './head-log.js';
import { forgetLinkedWorktree, isLinkedToAnother, isLinkedWorktree, unlink } from './linked-worktrees.js';
import { Origin } from './own-repository.js';
import { Slot, slotVariables } from './slots.js';
import { startOf } from './start.js';
import { TaskBranch } from './task-branch.js';
import type { OpenRecord } from './task-branch.js';
import { claimName, removeLink } from './task-place.js';
import { TaskWork } from './task-work.js';
import { unmergedCommit } from './unmerged.js';
import type { Landed } from './unmerged.js';

export interface WorktreePlan extends Preparation, StartingPoint {
  /** A failure as it may be kept on disk: without secrets. */
  describe: (error: unknown) => string;
}

export interface Release {
  /** Its work stays on its branch, merged or not. */
  isCancelled?: boolean;
  landed?: Landed;
  isStillIdle: () => Promise<boolean>;
  tearDown?: (folder: string, variables: Record<string, string>) => Promise<void>;
}

/** A task's checkout, from its request to its release. The `git` given to a method must be in the user's checkout. */
export class Worktree implements OpenRecord {
  /** Whether this workspace has a record of the worktree. `hasWorktree` also knows of one that is only requested. */
  hasRecord = false;
  record: WorktreeRecord;
  private readonly records: WorktreeRecords;

  constructor(
    private readonly workspace: Workspace,
    readonly subject: string,
  ) {
    this.records = new WorktreeRecords(workspace);
    this.record = this.read();
  }

  static async list(workspace: Workspace): Promise<Worktree[]> {
    return (await new WorktreeRecords(workspace).all()).map(
      ({ subject }) => new Worktree(workspace, subject),
    );
  }

  /** Of those that have a checkout, or are about to. */
  static async subjects(workspace: Workspace): Promise<string[]> {
    return (await new WorktreeRecords(workspace).all()).flatMap(({ subject, state }) =>
      state === 'freed' ? [] : subject,
    );
  }

  static recordsFolder(workspace: Workspace): string {
    return new WorktreeRecords(workspace).folder;
  }

  get branch(): string {
    return this.record.branch;
  }

  get base(): string | undefined {
    return this.record.base;
  }

  get path(): string {
    return pathOf(this.record, this.workspace);
  }

  get folder(): string {
    return folderOf(this.record, this.workspace);
  }

  /** `HOOKLINE_SLOT` and `HOOKLINE_PORT`. */
  get variables(): Record<string, string> {
    return slotVariables(this.workspace, this.record.slot);
  }

  get kept(): KeepReason | undefined {
    return this.record.kept;
  }

  get isPending(): boolean {
    return isPending(this.record);
  }

  get problem(): string | undefined {
    const { state, failure = 'it has not been made yet', branch } = this.record;
    if (state !== 'ready')
      return `the task's worktree is not ready: ${failure}; its next session prepares it`;
    if (this.isWhole && existsSync(this.folder)) return undefined;
    return `the task's worktree is gone; its next session checks out ${branch} again`;
  }

  /** Whether HEAD has moved since the last handover. */
  get hasNewCommits(): boolean {
    const { latest } = headLogOf(this.path);
    return latest !== undefined && latest !== this.record.handed?.head;
  }

  private get isWhole(): boolean {
    return this.isLinked || existsSync(join(this.path, '.git/HEAD'));
  }

  /** A task can put a `.git` file in its checkout, so the record decides. */
  private get isLinked(): boolean {
    return this.record.slot === undefined && isLinkedWorktree(this.path);
  }

  /** Writes the worktree's first record, so that nothing of the task runs in the main checkout from now on. */
  async request(signal: AbortSignal): Promise<void> {
    if (this.hasRecord) return;
    await withLock(this.records.lockOf(this.subject), signal, async () => {
      await this.save((this.record = this.read()));
    });
  }

  /** Returns whether it had to be made. */
  ensure(git: Git, plan: WorktreePlan): Promise<boolean> {
    return this.locked(git, async (locked) => {
      if (this.record.state === 'ready' && this.isWhole) {
        const work = await this.open(locked);
        await work.clearLocks();
        if (this.kept) await this.save({ kept: undefined });
        if (!existsSync(this.folder)) await work.inside.script('mkdir -p "$1"', [this.folder]);
        return false;
      }
      try {
        await this.make(locked, plan);
        return true;
      } catch (error) {
        if (!git.signal.aborted && this.record.state !== 'ready')
          await this.save({ failure: plan.describe(error) });
        throw error;
      }
    });
  }

  /** One at a time for each worktree. A caller that needs the repository's lock takes that first. */
  withWork<Result>(git: Git, use: (work: TaskWork) => Promise<Result>): Promise<Result> {
    return this.locked(git, async (locked) => {
      if (this.problem !== undefined) throw new Error(this.problem);
      return use(await this.open(locked));
    });
  }

  /** Brings the checkout's copy of the base branch up to date. */
  async offerBase(git: Git): Promise<void> {
    const { base, baseCommits, slot, was } = this.record;
    const isCurrent = base === undefined || (await tipOf(git, base)) === baseCommits?.at(-1);
    if (isCurrent && slot !== undefined && was?.stateDir === this.workspace.stateDir) return;
    await this.withWork(git, (work) => (base === undefined ? Promise.resolve(false) : work.offer(base)));
  }

  /** Frees the checkout of a task that has ended, unless work would be lost. */
  release(git: Git, release: Release): Promise<'removed' | 'busy' | KeepReason> {
    return this.locked(git, async (locked) => {
      if (!this.hasRecord) return 'removed';
      const main = await locked.top();
      let kept: KeepReason | undefined;
      try {
        // A remote worker's checkout is only a cache of the user's repository.
        if (!this.workspace.remoteFolder && !['requested', 'removing'].includes(this.record.state))
          kept = await this.reasonToKeep(main, release);
        if (!kept) {
          if (!(await release.isStillIdle())) return 'busy';
          await this.free(main, release);
          return 'removed';
        }
      } catch (error) {
        git.signal.throwIfAborted();
        kept = { reason: messageOf(error) };
      }
      if (kept.reason !== this.kept?.reason) await this.save({ kept });
      return kept;
    });
  }

  async save(changes: Partial<WorktreeRecord>): Promise<void> {
    this.record = { ...this.record, ...changes };
    await this.records.write(this.record);
    this.hasRecord = true;
  }

  private async make(git: Git, plan: WorktreePlan): Promise<void> {
    const { workspace, subject } = this;
    const { branch, base, start, baseCommits } = await startOf(git, workspace, this.record, plan);
    const main = await git.top();
    await this.vacate(plan.note);

    const slot = await Slot.take(workspace, { kind: 'task', holder: subject, root: plan.root }, git.signal);
    // What a setup installs may name its own path, so such a checkout stays where it is.
    const target = keepsInstall(plan) ? slot.path : undefined;
    const named = await claimName(workspace, {
      name: branch.replace('hookline/', ''),
      root: plan.root,
      target,
    });
    await this.save({
      ...placeOf(target ?? named, workspace),
      ...{ state: 'preparing', slot: slot.number, link: target && relative(target, named), branch, base },
      ...{
        prefix: relative(main.cwd, workspace.root),
        kept: undefined,
        failure: undefined,
        merging: undefined,
      },
      baseCommits,
    });
    if (target === undefined) await rename(slot.path, named).catch(ifMissing);
    plan.note(`Preparing a worktree on ${branch}`);

    const taskBranch = new TaskBranch(main, this);
    const handed: Handed = (await taskBranch.lastWork()) ?? { commit: start, head: start };
    await taskBranch.record(handed, { base: start });
    const checkout = new Checkout(await Origin.of(main), workspace, slot, this.path);
    const prepared = await checkout.make({ commit: handed.commit, branch, trusted: start }, plan);
    await undoSnapshot(checkout.inside, handed);
    await this.save({ ...prepared, state: 'ready' });
  }

  /** Gives up the place of an earlier checkout. Files that may be work are put aside. */
  private async vacate(note: (text: string) => void): Promise<void> {
    const { path } = this;
    const { state, slot, link } = this.record;
    if (state === 'requested' || state === 'freed') return;
    if (link !== undefined) removeLink(resolve(path, link), path);
    if ((state === 'ready' || slot === undefined) && hasFiles(path)) {
      const aside = madeUnique(path, String(Date.now()));
      await rename(path, aside);
      note(`${path} was no longer a whole checkout; its files are now in ${aside}`);
    } else if (link === undefined) {
      await removeLeftFolder(path);
    }
  }

  private async open(git: Git): Promise<TaskWork> {
    const { workspace, path, subject } = this;
    const main = await git.in(workspace.root).top();
    const objects = join(await main.sharedFolder(), 'objects');
    const workIn = (): TaskWork =>
      new TaskWork(main.withEnv(this.variables).inCheckout({ top: path, workspace, objects }), main, this);
    if (this.record.slot === undefined) {
      if (this.isLinked) await unlink(await Origin.of(main), path, this.branch);
      const { number } = await Slot.take(
        workspace,
        { kind: 'task', holder: subject, root: resolve(path, '../..') },
        git.signal,
      );
      await this.save({
        ...placeOf(path, workspace),
        slot: number,
        branchTip: await tipOf(main, this.branch),
      });
      await workIn().handOver();
    } else if (this.record.was?.stateDir !== workspace.stateDir || this.record.was.path !== path) {
      // The user's repository has been moved.
      const repair = `echo "$1" >.git/objects/info/alternates; printf %s "$2" >${ORIGIN_FILE}`;
      await workIn().inside.script(repair, [objects, main.cwd]);
      await this.save(placeOf(path, workspace));
    }
    return workIn();
  }

  private async reasonToKeep(main: Git, { isCancelled, landed }: Release): Promise<KeepReason | undefined> {
    const isReady = this.record.state === 'ready';
    if (isReady && !this.isWhole && hasFiles(this.path))
      return { reason: 'it is no longer a whole checkout; save what you need from it, and delete it' };
    const uncommitted = isReady && this.isWhole ? await (await this.open(main)).handOverAll() : [];
    const { branch, handed } = this.record;
    if (isCancelled) {
      const tip = await tipOf(main, branch);
      const isOnBranch = !handed || (tip !== undefined && (await main.contains(tip, handed.commit)));
      return isOnBranch
        ? undefined
        : { reason: `its branch is checked out or has other commits, and lacks ${handed.commit}` };
    }
    const unmerged = await unmergedCommit(main, this.record, landed);
    if (unmerged) return { reason: `its commit ${unmerged.slice(0, 12)} is not merged`, isUnmerged: true };
    if (uncommitted.length > 0)
      return { reason: `it has uncommitted work: ${pathList(uncommitted)}; commit or delete that` };
    return undefined;
  }

  private async free(main: Git, { isCancelled, tearDown }: Release): Promise<void> {
    const { path, folder, variables } = this;
    const { state, link } = this.record;
    if (state !== 'requested') {
      if (state !== 'removing' && existsSync(folder)) await tearDown?.(folder, variables);
      await this.save({ state: 'removing' });
      if (link !== undefined) removeLink(resolve(path, link), path);
      const slot = Slot.heldBy(this.workspace, this.subject);
      if (slot) await slot.giveBack(path, main.signal);
      else if (this.record.slot === undefined) await removeLeftFolder(path);
      await forgetLinkedWorktree(main, this.branch);
      await new TaskBranch(main, this).forget({ withBranch: !isCancelled });
    }
    if (!isCancelled || state === 'requested') return this.records.delete(this.subject);
    const nothing = {
      slot: undefined,
      link: undefined,
      kept: undefined,
      failure: undefined,
      generated: undefined,
    };
    return this.save({ ...nothing, state: 'freed' });
  }

  /** Re-entrant for the `git` that `work` is given. */
  locked<Result>(git: Git, work: (git: Git) => Promise<Result>): Promise<Result> {
    return git.holding(this.records.lockOf(this.subject), (holder) => {
      this.record = this.read();
      return work(holder);
    });
  }

  private read(): WorktreeRecord {
    const { workspace } = this;
    const record = this.records.read(this.subject);
    this.hasRecord = record !== undefined;
    const initial = this.records.initial(this.subject);
    if (!record) return initial;
    const isOfAnother =
      record.slot === undefined
        ? isLinkedToAnother(pathOf(record, workspace), sharedFolderAround(workspace.root))
        : isOfOriginal(record, workspace);
    const { branch, base, baseCommits, handed, made, branchTip } = record;
    return isOfAnother ? { ...initial, branch, base, baseCommits, handed, made, branchTip } : record;
  }
}

/** Makes a checkout of a snapshot what the checkout was of which the snapshot was taken. */
async function undoSnapshot(inside: Git, { commit, head, merging }: Handed): Promise<void> {
  if (merging !== undefined)
    await inside.script('git reset --quiet --soft "$1"; echo "$2" > .git/MERGE_HEAD', [head, merging]);
  else if (head !== commit) await inside.run('reset', '--quiet', head);
}
