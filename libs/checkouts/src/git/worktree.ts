import { existsSync } from 'node:fs';
import { mkdir, readFile, rename } from 'node:fs/promises';
import { join, relative, resolve } from 'node:path';
import { ifMissing, messageOf, MissingDependency } from '#contracts';
import { madeUnique, nameOfTask } from '#contracts/branch-names';
import {
  clearBranchLock,
  clearWorktreeLocks,
  createBranch,
  nameFolding,
  tipOf,
  tipOfTarget,
  withLock,
} from '#git';
import type { Git } from '#git';
import { folderOf, isPending, WorktreeRecords } from '#workspace';
import type { KeepReason, Workspace, WorktreeRecord } from '#workspace';
import {
  addCheckout,
  deleteCheckout,
  hasFiles,
  isWholeCheckout,
  makeIgnoredFolder,
  registrationOf,
} from './checkouts.js';
import { forgetCopiedCheckout, isOfAnotherRepository } from './copied-checkouts.js';
import { headLogOf } from './head-log.js';
import { prepareCheckout } from './prepare.js';
import type { Preparation } from './prepare.js';
import { ownFoldersOf, rootOf } from './root.js';
import { TaskWork } from './task-work.js';
import { unmergedCommit } from './unmerged.js';
import type { Landed } from './unmerged.js';
import { copyUserHooks, withUserHooks } from './user-hooks.js';

export interface WorktreePlan extends Omit<Preparation, 'ownFolders'> {
  root?: string;
  /** The branch to start from. A new branch is created from `target`, or else from the main checkout's commit. */
  base?: string;
  /** `landing.into`, the default for `base`. This branch is never created. */
  target?: string;
  note: (text: string) => void;
  /** A failure as it may be kept on disk: without secrets. */
  describe: (error: unknown) => string;
}

/** The `git` given to a method must be at the workspace's root. */
export class Worktree {
  /** Whether this workspace has a record of the worktree. `hasWorktree` also knows of one that is only requested. */
  hasRecord = false;
  private readonly records: WorktreeRecords;
  private record: WorktreeRecord;

  constructor(
    private readonly workspace: Workspace,
    readonly subject: string,
  ) {
    this.records = new WorktreeRecords(workspace);
    this.record = this.read();
  }

  static async list(workspace: Workspace): Promise<Worktree[]> {
    return (await Worktree.subjects(workspace)).map((subject) => new Worktree(workspace, subject));
  }

  static subjects(workspace: Workspace): Promise<string[]> {
    return new WorktreeRecords(workspace).subjects();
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

  get baseCommits(): string[] {
    return this.record.baseCommits ?? [];
  }

  get path(): string {
    return resolve(this.workspace.root, this.record.path);
  }

  get folder(): string {
    return folderOf(this.record, this.workspace);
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
    if (isWholeCheckout(this.path) && existsSync(this.folder)) return undefined;
    return `the task's worktree is gone; its next session checks out ${branch} again`;
  }

  async hasMoved(git: Git): Promise<boolean> {
    return existsSync(join(this.path, '.git')) && (await registrationOf(git, this.path)) === undefined;
  }

  /** Writes the worktree's first record, so that nothing of the task runs in the main checkout from now on. */
  async request(signal: AbortSignal): Promise<void> {
    if (this.hasRecord) return;
    await withLock(this.records.lockOf(this.subject), signal, async () => {
      await this.save((this.record = this.read()));
    });
  }

  ensure(git: Git, plan: WorktreePlan): Promise<void> {
    return this.locked(git, async (workspace) => {
      try {
        if ((await workspace.commitOf('HEAD')) === undefined)
          throw new MissingDependency('a worktree needs a git repository with a commit');
        const main = await workspace.top();
        const isMade = ['preparing', 'ready'].includes(this.record.state) && isWholeCheckout(this.path);
        if (isMade) await clearWorktreeLocks(main.in(this.path), this.branch);
        else await this.holdingRoot(main, plan.root, (holder) => this.checkOut(holder, plan));

        if (this.record.state === 'ready') {
          if (this.kept) await this.save({ kept: undefined });
          await mkdir(this.folder, { recursive: true });
          await copyUserHooks(main, this.path, 'ignored');
          return;
        }
        plan.note(`Preparing a worktree on ${this.branch}`);
        await this.save({ failure: undefined });
        const ownFolders = ownFoldersOf(this.workspace, plan.root);
        const prepared = await prepareCheckout(workspace, this.path, { ...plan, ownFolders });
        await this.save({ ...prepared, state: 'ready' });
      } catch (error) {
        if (!git.signal.aborted && this.record.state !== 'ready')
          await this.save({ failure: plan.describe(error) });
        throw error;
      }
    });
  }

  /** Records the tip of a branch that is about to be merged in, so that its commits are never taken for the task's. */
  noteBase(git: Git, branch: string): Promise<void> {
    return this.locked(git, async (holder) => {
      const tip = await tipOf(holder, branch);
      if (tip !== undefined) await this.save({ baseCommits: [...new Set([...this.baseCommits, tip])] });
    });
  }

  async commitsMade(git: Git): Promise<Set<string>> {
    return isWholeCheckout(this.path) ? (await headLogOf(git.in(this.path))).made : new Set();
  }

  async open(git: Git): Promise<{ git: Git; work: TaskWork }> {
    const main = await git.in(this.workspace.root).top();
    const inside = await withUserHooks(main, git.in(this.path));
    return { git: inside, work: new TaskWork(inside, main, this.record) };
  }

  removeIfMerged(
    git: Git,
    isStillIdle: () => Promise<boolean>,
    landed?: Landed,
  ): Promise<'removed' | 'busy' | KeepReason> {
    return this.locked(git, async (workspace) => {
      if (!this.hasRecord) return 'removed';
      let kept: KeepReason | undefined;
      try {
        const isOurs = this.record.state !== 'requested';
        if (isOurs && this.record.state !== 'removing') kept = await this.reasonToKeep(workspace, landed);
        if (!kept) {
          if (!(await isStillIdle())) return 'busy';
          if (isOurs) await this.remove(workspace);
          await this.records.delete(this.subject);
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

  /** Other repositories may share `worktree.root`, and a folder in it is seen to be taken only once it has files. */
  private async holdingRoot(
    main: Git,
    root: string | undefined,
    work: (git: Git) => Promise<void>,
  ): Promise<void> {
    if (this.record.state !== 'requested') return work(main);
    const [kind = ''] = nameOfTask(this.subject).split('/');
    const folder = join(rootOf(this.workspace, root), kind);
    await makeIgnoredFolder(folder);
    return main.holding(join(folder, '.hookline-lock'), work);
  }

  private async checkOut(main: Git, plan: WorktreePlan): Promise<void> {
    const { target, base: start = target } = plan;
    const isNew = start !== undefined && (await tipOf(main, start)) === undefined;
    const origin = isNew && target !== undefined ? await tipOfTarget(main, target) : 'HEAD';
    await main.exclusively((git) => forgetCopiedCheckout(git, this.branch));
    if (this.record.state === 'requested') await this.choosePlace(main, plan.root);
    const { path, branch } = this;
    const { state } = this.record;
    const base = start ?? this.record.base ?? (await main.branch());
    const known = {
      base,
      prefix: relative(main.cwd, this.workspace.root),
      kept: undefined,
      failure: undefined,
    };
    // A worktree whose record was deleted may hold work.
    if (state === 'requested' && isWholeCheckout(path)) return this.save({ ...known, state: 'preparing' });

    // An agent may have gone on to another branch in a worktree that was then deleted by hand.
    const own = state === 'ready' ? await registrationOf(main, path) : undefined;
    const head = own && (await readFile(join(own, 'HEAD'), 'utf8').catch(ifMissing));
    const revision = head?.trim().replace('ref: refs/heads/', '');
    const mayHoldWork = state === 'ready' || (state === 'requested' && !existsSync(join(path, '.git')));
    if (mayHoldWork && hasFiles(path)) {
      const aside = madeUnique(path, String(Date.now()));
      await rename(path, aside);
      plan.note(`${path} was no longer a whole checkout; its files are now in ${aside}`);
    }

    await this.save({ ...known, state: 'checking-out' });
    await deleteCheckout(main, path);
    await main.exclusively(async (git) => {
      if (isNew) await createBranch(git, start, origin);
      if ((await tipOf(git, branch)) === undefined) {
        const first = await git.run(
          'rev-parse',
          '--verify',
          start === undefined ? 'HEAD' : `refs/heads/${start}`,
        );
        await this.save({ baseCommits: [first] });
        await createBranch(git, branch, first);
      }
      await clearBranchLock(git, branch);
    });
    await addCheckout(main, path, revision && (await main.commitOf(revision)) ? revision : branch, plan.note);
    await this.save({ state: 'preparing' });
  }

  /** Adds a suffix if another task has the name in another letter case, or the folder is in use. */
  private async choosePlace(main: Git, root: string | undefined): Promise<void> {
    if ((await registrationOf(main, this.path)) !== undefined) return;
    const folder = rootOf(this.workspace, root);
    await main.exclusively(async (git) => {
      const fold = await nameFolding(git);
      const others = (await Worktree.list(this.workspace)).filter(({ subject }) => subject !== this.subject);
      const usual = nameOfTask(this.subject);
      const isTaken = others.some(({ branch }) => fold(branch) === fold(`hookline/${usual}`));
      const name = isTaken ? madeUnique(usual, this.subject) : usual;

      let path = join(folder, name);
      const isForeign = async (): Promise<boolean> =>
        hasFiles(path) && (isOfAnotherRepository(path, git.cwd) || !(await registrationOf(git, path)));
      if (await isForeign()) path = madeUnique(path, this.workspace.root);
      if (await isForeign())
        throw new Error(`${path} is in the way of the task's worktree; move or delete it`);

      await this.save({ path: relative(this.workspace.root, path), branch: `hookline/${name}` });
    });
  }

  private async reasonToKeep(git: Git, landed?: Landed): Promise<KeepReason | undefined> {
    const { path, record } = this;
    const { state } = record;
    const isWhole = state !== 'checking-out' && isWholeCheckout(path);
    const unmerged = await unmergedCommit(git, isWhole ? git.in(path) : undefined, record, landed);
    if (unmerged) return { reason: `its commit ${unmerged.slice(0, 12)} is not merged`, isUnmerged: true };

    if (isWhole) {
      await (await this.open(git)).work.requireSaved();
      if (existsSync(join(await git.in(path).ownFolder(), 'locked')))
        return { reason: `it is locked; run "git worktree unlock ${path}"` };
    } else if (state === 'ready' && hasFiles(path)) {
      return { reason: 'it is no longer a whole checkout; save what you need from it, and delete it' };
    }
    return undefined;
  }

  private async remove(workspace: Git): Promise<void> {
    await this.save({ state: 'removing' });
    await deleteCheckout(workspace, this.path);
    await workspace.exclusively(async (git) => {
      await clearBranchLock(git, this.branch);
      if (await tipOf(git, this.branch)) await git.run('branch', '--delete', '--force', '--', this.branch);
    });
  }

  private locked<Result>(git: Git, work: (git: Git) => Promise<Result>): Promise<Result> {
    return git.holding(this.records.lockOf(this.subject), (holder) => {
      this.record = this.read();
      return work(holder);
    });
  }

  private read(): WorktreeRecord {
    const record = this.records.read(this.subject);
    this.hasRecord = record !== undefined;
    const [initial, { root }] = [this.records.initial(this.subject), this.workspace];
    if (!record || !isOfAnotherRepository(resolve(root, record.path), root)) return record ?? initial;
    return { ...initial, branch: record.branch, base: record.base };
  }

  private async save(changes: Partial<WorktreeRecord>): Promise<void> {
    this.record = { ...this.record, ...changes };
    await this.records.write(this.record);
    this.hasRecord = true;
  }
}
