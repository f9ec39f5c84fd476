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

interface SortedChanges {
  uncommitted: string[];
  copies: string[];
}

/** A caller that changes the work must hold the repository's lock. */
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

  async requireSaved(): Promise<void> {
    const { uncommitted } = await this.inspect('its branch');
    if (uncommitted.length > 0)
      throw new Error(`it has uncommitted work: ${pathList(uncommitted)}; commit or delete that`);
  }

  merging(): Promise<string | undefined> {
    return this.inside.commitOf('MERGE_HEAD');
  }

  snapshot(): Promise<string> {
    return withIndexCopy(this.inside, async (git) => {
      const { uncommitted, copies } = this.sort(await changesIn(git));
      await stageAll(git, [...copies, ...uncommitted.filter((path) => path.endsWith('/'))]);
      return git.run('write-tree');
    });
  }

  async copies(): Promise<string[]> {
    return this.sort(await changesIn(this.inside)).copies;
  }

  clearLocks(): Promise<void> {
    return clearWorktreeLocks(this.inside, this.record.branch);
  }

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
   * Moves the task's branch up to HEAD only if that loses no commit, and adds none but those made here. Returns whether
   * the two now agree.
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

  /** What the main checkout and the worktree's base hold is not the task's own work. */
  private async startingPoints(): Promise<string[]> {
    const { base } = this.record;
    const commits = [await this.main.commitOf('HEAD'), base && (await tipOf(this.main, base))];
    return commits.flatMap((commit) => commit || []);
  }
}
