import {
  changesIn,
  clearWorktreeLocks,
  commitAll,
  createBranch,
  pathList,
  requireNoOperationInProgress,
  revealHiddenChanges,
  stageAll,
  statIn,
  tipOf,
  withIndexCopy,
} from '#git';
import type { Change, Git } from '#git';
import type { WorktreeRecord } from '#workspace';
import { headLogOf } from './head-log.js';
import type { HeadLog } from './head-log.js';
import { commitsElsewhere, ignoredByUser, stashesOf } from './left-out.js';
import { workInSubmodules } from './submodules.js';

/** A second round takes what a pre-commit hook rewrote and did not stage. */
const COMMIT_ROUNDS = 2;

/** A worktree's changed paths: the task's own, and those from `worktree.copy`. */
interface SortedChanges {
  uncommitted: string[];
  copies: string[];
}

/** All that was done in a task's worktree, wherever git has it. Whoever changes it holds the repository's lock. */
export class TaskWork {
  /** `inside` and `main` are at the tops of the worktree and of the main checkout. */
  constructor(
    private readonly inside: Git,
    private readonly main: Git,
    private readonly record: WorktreeRecord,
  ) {}

  /**
   * Commits all the work and returns the paths, or fails and names what a commit would leave out. With `endsMerge`, a
   * merge in progress is committed too, with each unmerged file as it is.
   */
  async commit(message: string, { endsMerge = false } = {}): Promise<string[]> {
    const { inside, record } = this;
    let merging = endsMerge ? await this.merging() : undefined;
    let { uncommitted, copies, log } = await this.inspect('a commit', merging);
    const current = await inside.branch();
    if (!(await this.follow(log)) && (current === undefined || current === record.base))
      throw await this.onAnotherBranch();

    const files = new Set<string>();
    for (let round = 0; round < COMMIT_ROUNDS && (uncommitted.length > 0 || merging); round++) {
      for (const file of await commitAll(inside, copies, message, merging !== undefined)) files.add(file);
      merging = undefined;
      ({ uncommitted, copies, log } = await this.inspect('the commit'));
    }
    await this.follow(log);
    if (uncommitted.length > 0)
      throw new Error(
        `the commit left out ${pathList(uncommitted)}, which changed again in ${inside.cwd}; commit again`,
      );
    return [...files];
  }

  /** The commit that holds all the work, to which the task's branch is brought. Fails and names what no commit holds. */
  async wholeCommit(): Promise<string> {
    const { inside, record } = this;
    const { uncommitted, log } = await this.inspect(`a merge of ${record.branch}`);
    if (!(await this.follow(log))) throw await this.onAnotherBranch();
    if (uncommitted.length > 0) {
      throw new Error(
        `a merge of ${record.branch} would leave out uncommitted work in ${inside.cwd}: ${pathList(uncommitted)}; commit, ignore or delete it, then retry`,
      );
    }
    return inside.run('rev-parse', '--verify', 'HEAD');
  }

  /** Fails and names what deleting the worktree would lose, apart from the commits of its HEAD and its branch. */
  async requireSaved(): Promise<void> {
    const { uncommitted } = await this.inspect('its branch');
    if (uncommitted.length > 0)
      throw new Error(`it has uncommitted work: ${pathList(uncommitted)}; commit or delete that`);
  }

  /** The commit that a merge in progress brings in. */
  merging(): Promise<string | undefined> {
    return this.inside.commitOf('MERGE_HEAD');
  }

  /** The tree that a commit of all the work would have. The worktree and its index are not changed. */
  snapshot(): Promise<string> {
    return withIndexCopy(this.inside, async (git) => {
      const { uncommitted, copies } = this.sort(await changesIn(git));
      await stageAll(git, [...copies, ...uncommitted.filter((path) => path.endsWith('/'))]);
      return git.run('write-tree');
    });
  }

  /** The files from `worktree.copy` that git sees as changes. */
  async copies(): Promise<string[]> {
    return this.sort(await changesIn(this.inside)).copies;
  }

  clearLocks(): Promise<void> {
    return clearWorktreeLocks(this.inside, this.record.branch);
  }

  /** Sorts the changes, and fails on work that no commit of them would hold. `what` is the message's subject. */
  private async inspect(what: string, merging?: string): Promise<SortedChanges & { log: HeadLog }> {
    const { inside, main, record } = this;
    await requireNoOperationInProgress(inside, {
      whileLocked: () => this.clearLocks(),
      endsMerge: merging !== undefined,
    });
    await revealHiddenChanges(inside);
    const [changes, log] = await Promise.all([changesIn(inside), headLogOf(inside)]);
    const { uncommitted, copies } = this.sort(changes);

    const edited = copies.filter((path) => statIn(inside, path)?.mtimeMs !== record.copied?.[path]);
    const nested = uncommitted.filter((path) => path.endsWith('/'));
    const ignored = await ignoredByUser(
      inside,
      record,
      changes.map(({ path }) => path),
    );
    const naming = (paths: string[], text: string): string[] =>
      paths.length > 0 ? [pathList(paths) + text] : [];
    const leftOut = [
      ...naming(nested, ', a nested repository (delete its .git, or make it a submodule)'),
      ...naming(
        edited,
        ', copied from your checkout and then changed ("git add" it, or list it in .gitignore)',
      ),
      ...naming(
        ignored,
        ', which only your global ignore file lists ("git add --force" it, or list it in .gitignore)',
      ),
      ...(await workInSubmodules(inside, main)),
      ...(await stashesOf(inside, record, log)),
      ...(await commitsElsewhere(inside, record, log, [
        ...(await this.startingPoints()),
        ...(merging ? [merging] : []),
      ])),
    ];
    if (leftOut.length > 0)
      throw new Error(`${what} would leave out work in ${inside.cwd}: ${leftOut.join('; ')}`);
    return { uncommitted, copies, log };
  }

  private sort(changes: Change[]): SortedChanges {
    const { copied = {} } = this.record;
    const sorted: SortedChanges = { uncommitted: [], copies: [] };
    for (const { path, isStaged } of changes)
      sorted[Object.hasOwn(copied, path) && !isStaged ? 'copies' : 'uncommitted'].push(path);
    return sorted;
  }

  /**
   * Brings the task's branch up to a HEAD that is elsewhere, and says whether the two now agree. It does so only if
   * that loses no commit, and adds none but those made here.
   */
  private async follow({ made }: HeadLog): Promise<boolean> {
    const { inside } = this;
    const { branch, base } = this.record;
    const [current, head, tip] = await Promise.all([
      inside.branch(),
      inside.commitOf('HEAD'),
      tipOf(inside, branch),
    ]);
    if (current === branch) return true;
    if (head === undefined || (current !== undefined && current === base)) return false;
    if (tip !== undefined && !(await inside.contains(head, tip))) return false;
    const known = [...(tip === undefined ? [] : [tip]), ...(await this.startingPoints())];
    const added = await inside.run('rev-list', '--first-parent', head, '--not', ...known);
    if (added.split('\n').some((commit) => commit !== '' && !made.has(commit))) return false;

    if (tip === undefined) await createBranch(inside, branch, head);
    else if (tip !== head) await inside.run('branch', '--force', '--no-track', '--', branch, head);
    if (current === undefined) await inside.run('symbolic-ref', 'HEAD', `refs/heads/${branch}`);
    return true;
  }

  private async onAnotherBranch(): Promise<Error> {
    const { inside, record } = this;
    const head =
      (await inside.branch()) ?? `the detached commit ${(await inside.commitOf('HEAD'))?.slice(0, 12)}`;
    return new Error(
      `the worktree ${inside.cwd} is on ${head}, which does not continue the task's branch ${record.branch}; switch back to that, merge what belongs to the task, then retry`,
    );
  }

  /** Where the main checkout and the worktree's base are now. What these commits hold is not the task's own. */
  private async startingPoints(): Promise<string[]> {
    const { base } = this.record;
    const commits = [await this.main.commitOf('HEAD'), base && (await tipOf(this.main, base))];
    return commits.flatMap((commit) => commit || []);
  }
}
