import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { MissingDependency } from '#contracts';
import type { FileContent, SeenFile, SeenTarget } from '#contracts';
import { GitError, tipOf } from '#git';
import type { Git } from '#git';
import { ancestors, DEFINITIONS_DIR } from '#workspace';
import type { Definitions } from '../../definitions.js';
import { differ } from '../../differ.js';
import { parseDefinitions } from '../../files/workspace-files.js';
import type { Look, Write } from '../../person-changes.js';
import { readCheckout } from './checkout-files.js';
import type { CheckoutFiles } from './checkout-files.js';
import { tracesOf } from './git-traces.js';
import type { Runs } from './runs.js';
import { filesAt, movesSince, targetNow } from './target-moves.js';

export class Lookout {
  /** How far the target's moves are read, which the history records only when one of them matters. */
  private target?: SeenTarget;

  constructor(
    private readonly git: Git,
    private readonly inForce: Definitions,
    private readonly warn: (message: string) => void,
  ) {}

  async refFiles(): Promise<string[]> {
    const shared = await this.git.sharedFolder().catch(() => undefined);
    if (shared === undefined || !this.target) return [join(this.git.cwd, '.git')];
    return [`refs/heads/${this.target.branch}`, 'reftable'].map((path) => join(shared, path));
  }

  /** Returns nothing if a file changed meanwhile, since the parts of the look would not fit together. */
  async look(runs: Runs): Promise<Look | undefined> {
    const { git, inForce } = this;
    const isRepository = ancestors(git.cwd).some((folder) => existsSync(join(folder, '.git')));
    const head = isRepository ? await this.unlessGitFails(() => this.head()) : undefined;
    const files = await readCheckout(git.cwd);
    const checkout = await this.seenIn(files, head !== undefined);
    const look: Look = {
      checkout,
      writes: new Map(),
      moves: [],
      target: inForce.seen?.target,
      isOnTarget: false,
    };

    if (head !== undefined)
      Object.assign(look, await this.unlessGitFails(() => this.lookAtTarget(files, runs)));
    if (!inForce.seen && !look.start) look.start = contentsOf(files);
    else
      look.writes = await this.writesIn(look, files, runs, { isRepository, isReadable: head !== undefined });

    const isQuiet = look.writes.size + look.moves.length === 0;
    if (!isQuiet && differ([...files], [...(await readCheckout(git.cwd))])) return undefined;
    if (head !== undefined && head !== (await this.unlessGitFails(() => this.head()))) return undefined;
    this.target = look.target;
    return look;
  }

  private async head(): Promise<string> {
    return `${await this.git.ownFolder()} ${await this.git.branch()} ${await this.git.commitOf('HEAD')}`;
  }

  /** Returns nothing if git cannot answer, so that Hookline asks a person about the change. */
  private async unlessGitFails<Answer>(ask: () => Promise<Answer>): Promise<Answer | undefined> {
    try {
      return await ask();
    } catch (error) {
      if (!(error instanceof GitError || error instanceof MissingDependency)) throw error;
      this.warn(`cannot tell who changes the definition files: ${error.message}`);
      return undefined;
    }
  }

  private async seenIn(files: CheckoutFiles, hasGit: boolean): Promise<Look['checkout']> {
    const checkout: Look['checkout'] = new Map();
    for (const [path, { content, digest, bornAt }] of files) {
      const old = this.inForce.seen?.checkout[path];
      const known = old?.digest === digest ? old.blob : undefined;
      const blob = known ?? (hasGit ? await this.git.ask('hash-object', '--', path) : undefined);
      checkout.set(path, { content, seen: { digest, bornAt, blob } });
    }
    return checkout;
  }

  private async lookAtTarget(files: CheckoutFiles, runs: Runs): Promise<Partial<Look>> {
    const { git, inForce } = this;
    const [current, last] = [await git.branch(), this.target ?? inForce.seen?.target];
    const { landing } = inForce.version > 0 ? inForce.config : parseDefinitions(contentsOf(files)).config;
    const branch = landing?.into ?? (await this.usualBranch(last?.branch)) ?? current;
    if (branch === undefined) return {};
    const isOnTarget = current === branch;
    if (last?.branch === branch) return { isOnTarget, ...(await movesSince(git, last, runs)) };

    const target = await targetNow(git, branch);
    if (inForce.seen || isOnTarget || target.commit === undefined) return { isOnTarget, target };
    // Which branch happens to be checked out at the first start must not decide the rules.
    const start = await filesAt(git, target.commit);
    const hasOwn = [...start.keys()].some((path) => path.startsWith(`${DEFINITIONS_DIR}/`));
    return { isOnTarget, target, start: hasOwn ? start : undefined };
  }

  private async usualBranch(last: string | undefined): Promise<string | undefined> {
    for (const branch of [last ?? [], 'main', 'master'].flat())
      if ((await tipOf(this.git, branch)) !== undefined) return branch;
    return undefined;
  }

  private async writesIn(
    { checkout }: Look,
    files: CheckoutFiles,
    runs: Runs,
    { isRepository, isReadable }: { isRepository: boolean; isReadable: boolean },
  ): Promise<Map<string, Write>> {
    const before = this.inForce.seen?.checkout ?? {};
    const now: Record<string, SeenFile> = Object.fromEntries(
      [...checkout].map(([path, { seen }]) => [path, seen]),
    );
    const paths = Object.keys({ ...before, ...now }).filter(
      (path) => before[path]?.digest !== now[path]?.digest,
    );
    const traces =
      isReadable && paths.length > 0
        ? await this.unlessGitFails(() => tracesOf(this.git, paths, before, now))
        : undefined;
    const writes = new Map<string, Write>();
    for (const path of paths) {
      const time = files.get(path)?.changedAt ?? removalTime(join(this.git.cwd, path));
      const { isDuringAgent } = await runs.during([time, time]);
      const git = traces?.get(path) ?? (isRepository ? { isSwitched: false } : undefined);
      writes.set(path, { time, isDuringAgent, git });
    }
    return writes;
  }
}

function contentsOf(files: CheckoutFiles): Map<string, FileContent> {
  return new Map([...files].map(([path, { content }]) => [path, content]));
}

/** Removing a file changes the nearest folder that is left. */
function removalTime(file: string): number {
  return statSync(ancestors(file).find(existsSync) ?? file).ctimeMs;
}
