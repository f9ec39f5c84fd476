import {
  clearCheckoutLocks,
  commitStaged,
  commitTree,
  createBranch,
  moveBranch,
  pathList,
  refuseConflictMarkers,
  requireNoOperationInProgress,
  runMessageHooks,
  statIn,
  tipOf,
  UserSettings,
} from '#git';
import type { Git } from '#git';
import type { Handed, WorktreeRecord } from '#workspace';
import { headLogOf } from './head-log.js';
import { Origin } from './own-repository.js';
import { signCommits } from './signing.js';
import { TaskBranch } from './task-branch.js';
import type { OpenRecord } from './task-branch.js';
import { stage, transfer } from './transfer.js';
import { leftOutOf, stateOf } from './work-state.js';
import type { WorkState } from './work-state.js';

/** A commit that is about to be made. The user's repository has its objects. */
export interface Draft {
  parents: [string, ...string[]];
  tree: string;
  /** A git hook, or signing, may yet make another of it. */
  commit: string;
}

export interface CommitOptions {
  /** A merge in progress is committed too, with each unmerged file as it is. */
  endsMerge?: boolean;
  /** Fails unless the commit holds all that the task's branch does. */
  isWhole?: boolean;
  /** Refuses the work by failing, before anything is committed. */
  check?: (draft: Draft) => Promise<void>;
}

/** A second round takes what a pre-commit hook rewrote and did not stage. */
const COMMIT_ROUNDS = 2;
export const COMMIT_HOOKS = ['pre-commit', 'prepare-commit-msg', 'commit-msg', 'post-commit'];
const SNAPSHOT = 'Uncommitted work';

/** The work in a task's checkout, and its way into the user's repository. Its user holds the worktree's lock. */
export class TaskWork {
  private readonly branch: TaskBranch;
  /** The commits that the user's repository has been given since the last handover. */
  private readonly brought = new Set<string>();

  /** `inside` and `main` are at the tops of the task's checkout and of the user's. */
  constructor(
    readonly inside: Git,
    readonly main: Git,
    readonly open: OpenRecord,
  ) {
    this.branch = new TaskBranch(main, open);
  }

  private get record(): WorktreeRecord {
    return this.open.record;
  }

  get isMerging(): boolean {
    return statIn(this.inside, '.git/MERGE_HEAD') !== undefined;
  }

  /** git in the checkout, which runs the user's hooks. */
  async withUserHooks(): Promise<Git> {
    return (await Origin.of(this.main)).restoreIn(this.inside);
  }

  state(): Promise<WorkState> {
    return stateOf(this.inside, this.record);
  }

  /** Records the work as it stands, and changes nothing in the checkout, so an agent may be at work there. */
  async handOver(given?: WorkState): Promise<Handed> {
    const state = given ?? (await this.state());
    const { head, merging, branch } = state;
    const { inside, main, record } = this;
    const aside = branch === record.branch ? undefined : await tipOf(inside, record.branch);
    const left = aside && !(await inside.contains(head, aside)) ? aside : undefined;
    const others = [merging ?? [], left ?? []].flat();
    const tree = await this.bring(state, others);
    const last = record.handed;
    let handed: Handed = { commit: head, head };
    if (left === undefined && last?.head === head && last.tree === tree && last.merging === merging) {
      handed = last;
    } else if (tree !== undefined || others.length > 0) {
      const parents = [head, ...others].flatMap((parent) => ['-p', parent]);
      const commit = await main.run('commit-tree', ...parents, '-m', SNAPSHOT, tree ?? `${head}^{tree}`);
      handed = left === undefined ? { commit, head, tree, merging } : { commit, head: commit };
    }
    await this.branch.record(handed, { made: [...state.log.made] });
    return handed;
  }

  /** Hands over and signs what is committed, for a merge, a push or a tag. Returns HEAD. */
  async share(given?: WorkState): Promise<string> {
    const { inside, main } = this;
    let state = given ?? (await this.state());
    await this.handOver(state);
    const { made = [], baseCommits: known = [], switchedTo } = this.record;
    const isSigning = (await UserSettings.of(main)).isOn('commit.gpgSign');
    const signed = isSigning
      ? await signCommits(main, state.head, { made: new Set(made), known })
      : undefined;
    const twin = signed?.get(state.head);
    if (signed && twin !== undefined) {
      await this.open.save({ made: [...made, ...signed.values()] });
      await inside.run('update-ref', '-m', 'commit (signed)', 'HEAD', twin, state.head);
      if (state.branch !== this.record.branch && (await tipOf(inside, this.record.branch)) === state.head)
        await inside.run('update-ref', `refs/heads/${this.record.branch}`, twin);
      await this.handOver((state = await this.state()));
    }
    const from =
      switchedTo !== undefined && state.branch === switchedTo ? await tipOf(main, switchedTo) : undefined;
    if (
      switchedTo !== undefined &&
      from !== undefined &&
      from !== state.head &&
      (await main.contains(state.head, from))
    )
      await moveBranch(main, switchedTo, { from, to: state.head, reason: 'hookline commit' });
    return state.head;
  }

  /** Commits all the work and returns HEAD, or fails and names what a commit would leave out. */
  async commit(
    text: string | ((parents: Draft['parents']) => Promise<string>),
    { endsMerge = false, isWhole, check }: CommitOptions = {},
  ): Promise<string> {
    let state = await this.inspect('a commit', endsMerge);
    const { head, merging, branch } = state;
    if (!(await this.follow(state)) && (isWhole || branch === undefined || branch === this.record.base))
      throw this.onAnotherBranch(state);
    const parents: Draft['parents'] = merging === undefined ? [head] : [head, merging];
    const tree = (await this.bring(state, parents.slice(1))) ?? `${head}^{tree}`;
    if (isWhole) await this.branch.requireIn(parents);
    const message = typeof text === 'string' ? text : await text(parents);
    const isNeeded = state.uncommitted.length > 0 || merging !== undefined;
    const hasHooks = isNeeded && (await Origin.of(this.main)).hooks.hasAny(...COMMIT_HOOKS);
    const commit = isNeeded
      ? await commitTree(this.main, { parents, tree, message }, { isDraft: hasHooks })
      : head;
    await check?.({ parents, tree, commit });
    if (isNeeded) {
      state = hasHooks
        ? await this.commitWithHooks(await this.withUserHooks(), state, message)
        : await this.moveTo(commit, state);
      await this.follow(state);
    }
    return this.share({ ...state, branch: state.branch ?? this.record.branch });
  }

  /** Throws a `HookRefusal` if the user's hooks would refuse a commit with this message. */
  async checkMessage(message: string): Promise<void> {
    if ((await Origin.of(this.main)).hooks.hasAny('commit-msg'))
      await runMessageHooks(await this.withUserHooks(), message);
  }

  /** The commit that holds all of the work. Fails if there is none. */
  async wholeCommit(): Promise<string> {
    const { inside, record } = this;
    const state = await this.inspect(`a merge of ${record.branch}`);
    if (!(await this.follow(state))) throw this.onAnotherBranch(state);
    if (state.uncommitted.length > 0) {
      throw new Error(
        `a merge of ${record.branch} would leave out uncommitted work in ${inside.cwd}: ${pathList(state.uncommitted)}; commit, ignore or delete it, then retry`,
      );
    }
    await this.bring(state, []);
    await this.branch.requireIn([state.head]);
    return this.share(state);
  }

  /** Hands over, and fails if the checkout has work that the user's repository still lacks. Returns what is uncommitted. */
  async handOverAll(): Promise<string[]> {
    const state = await this.state();
    await this.handOver(state);
    await this.refuseLeftOut('its branch', state);
    return state.uncommitted;
  }

  /** Hands over for a commit that another machine will make, and fails where `commit` would. */
  async handOverWhole(): Promise<void> {
    const state = await this.inspect('a commit', true);
    if (!(await this.follow(state))) throw this.onAnotherBranch(state);
    await this.handOver({ ...state, branch: this.record.branch });
  }

  refuseConflictMarkers(base: string, { parents, tree }: Draft): Promise<void> {
    return refuseConflictMarkers(this.main, this.inside, { base, tree, isMerging: parents.length > 1 });
  }

  /** Brings the checkout's copy of one of the user's branches up to date. Returns whether it could. */
  async offer(branch: string): Promise<boolean> {
    const { inside, record } = this;
    const tip = await tipOf(this.main, branch);
    if (tip === undefined || branch === record.branch || headLogOf(inside.cwd).left.has(branch)) return false;
    if (branch === record.base && tip === record.baseCommits?.at(-1)) return true;
    await this.branch.keepBase(tip);
    const update = '[ "$(git symbolic-ref --quiet HEAD)" = "$1" ] || { git update-ref "$1" "$2"; echo yes; }';
    return (await inside.script(update, [`refs/heads/${branch}`, tip])) === 'yes';
  }

  clearLocks(): Promise<void> {
    return clearCheckoutLocks(this.inside, this.record.branch);
  }

  /** Returns the tree of the working files, if they differ from HEAD's. */
  private async bring(
    { head, uncommitted, staging }: WorkState,
    others: string[],
  ): Promise<string | undefined> {
    const { handed } = this.record;
    const commits = [head, ...others].filter(
      (commit) => commit !== handed?.head && !this.brought.has(commit),
    );
    if (commits.length === 0 && uncommitted.length === 0) return undefined;
    const tree = await transfer(this.inside, this.main, {
      ...{ commits, known: handed?.commit },
      staging: uncommitted.length > 0 ? staging : undefined,
    });
    for (const commit of commits) this.brought.add(commit);
    return tree;
  }

  /** `head` is a commit of the working files that was made in the user's repository. */
  private async moveTo(head: string, state: WorkState): Promise<WorkState> {
    await this.inside.withEnv({ GIT_REFLOG_ACTION: 'commit' }).run('reset', '--quiet', head);
    this.brought.add(head);
    return { ...state, head, merging: undefined, uncommitted: [], log: headLogOf(this.inside.cwd) };
  }

  private async commitWithHooks(inside: Git, first: WorkState, message: string): Promise<WorkState> {
    let state = first;
    for (let round = 0; round < COMMIT_ROUNDS && (state.uncommitted.length > 0 || state.merging); round++) {
      await stage(inside, state.staging);
      await commitStaged(inside, message);
      state = await this.inspect('the commit');
    }
    if (state.uncommitted.length > 0)
      throw new Error(
        `the commit left out ${pathList(state.uncommitted)}, which changed again in ${inside.cwd}; commit again`,
      );
    return state;
  }

  private async inspect(what: string, endsMerge = false): Promise<WorkState> {
    const { inside } = this;
    await this.clearLocks();
    await requireNoOperationInProgress(inside, {
      whileLocked: () => this.clearLocks(),
      endsMerge,
      skipsIndex: true,
    });
    const state = await this.state();
    if (state.merging === undefined && state.changes.some(({ isUnmerged }) => isUnmerged))
      throw new Error(`there are unresolved conflicts in ${inside.cwd}; resolve them, then retry`);
    await this.refuseLeftOut(what, state);
    return state;
  }

  private async refuseLeftOut(what: string, state: WorkState): Promise<void> {
    const leftOut = await leftOutOf(this.inside, this.main, this.record, state, () => this.startingPoints());
    if (leftOut.length > 0)
      throw new Error(`${what} would leave out work in ${this.inside.cwd}: ${leftOut.join('; ')}`);
  }

  /**
   * Moves the task's branch up to HEAD only if that loses no commit, and adds none but those made here. Returns whether
   * the two now agree.
   */
  private async follow({ head, branch: current, log }: WorkState): Promise<boolean> {
    const { inside } = this;
    const { branch, base } = this.record;
    if (current === branch) return true;
    if (current !== undefined && current === base) return false;
    const tip = await tipOf(inside, branch);
    if (tip !== undefined && !(await inside.contains(head, tip))) return false;
    const known = [...(tip === undefined ? [] : [tip]), ...(await this.startingPoints())];
    const added = await inside.lines('rev-list', '--first-parent', head, '--not', ...known);
    if (added.some((commit) => !log.made.has(commit))) return false;

    if (tip === undefined) await createBranch(inside, branch, head);
    else if (tip !== head) await inside.run('branch', '--force', '--no-track', '--', branch, head);
    if (current === undefined) await inside.run('symbolic-ref', 'HEAD', `refs/heads/${branch}`);
    return true;
  }

  private onAnotherBranch({ branch, head }: WorkState): Error {
    const place = branch ?? `the detached commit ${head.slice(0, 12)}`;
    return new Error(
      `the worktree ${this.inside.cwd} is on ${place}, which does not continue the task's branch ${this.record.branch}; switch back to that, merge what belongs to the task, then retry`,
    );
  }

  /** What the main checkout and the worktree's base hold is not the task's own work. */
  private async startingPoints(): Promise<string[]> {
    const { base } = this.record;
    const commits = [await this.main.commitOf('HEAD'), base && (await tipOf(this.main, base))];
    return commits.flatMap((commit) => commit || []);
  }
}
