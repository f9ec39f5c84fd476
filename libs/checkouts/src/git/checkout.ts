import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join, relative } from 'node:path';
import { escapePath } from 'tinyglobby';
import { digestOf } from '#contracts/branch-names';
import { changesIn, NO_HOOKS, statIn, WHOLE_INDEX } from '#git';
import type { Git } from '#git';
import { removeLeftFolder } from '#sandbox/host';
import { replaceFile } from '#workspace';
import type { Prepared, Workspace } from '#workspace';
import { copyFiles, filesMatching, makeFolderInside, writeInside } from './copy.js';
import { generatedAmong } from './generated.js';
import { listUntracked, removeLeftovers, TrackedPaths } from './leftovers.js';
import type { Origin } from './own-repository.js';
import { ownFoldersOf } from './root.js';
import { digestOfInputs, inputGlobs, undeclaredInputs } from './setup-inputs.js';
import { slotVariables } from './slots.js';
import type { Slot } from './slots.js';
import { checkOutSubmodules } from './submodules.js';

export interface Preparation {
  root?: string;
  /** Globs, from the workspace's root. */
  copy: string[];
  setup?: string;
  inputs?: string[];
  runSetup: (folder: string, variables: Record<string, string>) => Promise<void>;
  note: (text: string) => void;
}

export interface Start {
  /** Never a name, which could move between two commands. */
  commit: string;
  /** None for a detached HEAD, where the commit's own files also outrank the copies. */
  branch?: string;
  /** A commit of the user's. Only its submodules are fetched with the user's credentials. */
  trusted: string;
  /** Uses nothing that the slot has from before. */
  isFresh?: boolean;
}

/** What a run of `setup` left in a checkout, and what that came from. */
interface Installed {
  key: string;
  time: number;
  globs: string[];
  inputs: string;
  files: [string, string][];
  ignored?: string[];
}

/** A toolchain may be upgraded, and a version range resolve anew. */
const INSTALL_LIFE_MS = 24 * 3_600_000;

/** Whether what `setup` installs may serve another task. A template may make it one task's own. */
export function keepsInstall({ setup, inputs = [] }: Pick<Preparation, 'setup' | 'inputs'>): boolean {
  return setup !== undefined && inputs.length > 0 && !/\{\{(?!\s*secrets\.)/.test(setup);
}

/** Makes a slot's folder what a new clone would be after its `setup`, with as little work as the folder allows. */
export class Checkout {
  readonly inside: Git;
  readonly folder: string;
  private readonly prefix: string;
  private readonly variables: Record<string, string>;

  /** `source` is the folder of the user's checkout that stands for the workspace. */
  constructor(
    private readonly origin: Origin,
    private readonly workspace: Workspace,
    private readonly slot: Slot,
    private readonly top: string,
    private readonly source = workspace.root,
  ) {
    this.variables = slotVariables(workspace, slot.number);
    this.inside = origin.main.withEnv(this.variables).inCheckout({ top, workspace, objects: origin.objects });
    this.prefix = relative(origin.main.cwd, source);
    this.folder = join(top, this.prefix);
  }

  /** No process of a task may be at work in the folder. */
  async make(start: Start, how: Preparation): Promise<Prepared> {
    const { origin, top, source } = this;
    const listed = await origin.main.run('ls-tree', '-r', '-z', '--full-tree', start.commit);
    const tracked = new TrackedPaths(
      new Map(
        Array.from(listed.matchAll(/([^\t]+)\t([^\0]+)\0/g), ([, entry = '', path = '']) => [path, entry]),
      ),
    );
    const own = ownFoldersOf(this.workspace, how.root).map(
      (each) => `!${escapePath(relative(source, each))}`,
    );
    const copies = (await filesMatching(source, [...how.copy, '!.git', ...own])).filter(
      ({ path }) => start.branch !== undefined || !tracked.files.has(join(this.prefix, path)),
    );
    const key = digestOf(
      JSON.stringify([top, how.setup, how.inputs, copies, origin.hooks.files, process.env.PATH]),
      32,
    );
    const earlier = keepsInstall(how) ? this.installedFor(key, tracked) : undefined;
    const installed = (await this.clear(tracked, earlier, start.isFresh)) ? earlier : undefined;
    if (!installed) rmSync(this.stateFile('installed'), { force: true });

    await this.checkOut(start, tracked, how.note);
    const hooks = origin.hooks.files.filter(
      ({ path }) => !tracked.files.has(path) && (!installed || path.startsWith('.git/')),
    );
    for (const { path, content, mode } of hooks) writeInside(top, path, content, mode);
    const copied = installed ? [] : await copyFiles(source, top, this.prefix, copies);
    const hasHook = origin.hooks.hasAny('post-checkout');
    const announce = async (): Promise<void> => {
      const args = ['0'.repeat(start.commit.length), start.commit, '1'];
      if (hasHook) await this.inside.run('hook', 'run', '--ignore-missing', 'post-checkout', '--', ...args);
    };
    const brought = new Set([
      ...copied,
      ...hooks.map(({ path }) => path).filter((path) => !path.startsWith('.git/')),
    ]);
    const isSetUp = installed !== undefined || how.setup === undefined;
    if (isSetUp && !hasHook && brought.size === 0)
      return {
        copied: {},
        generated: {},
        ignored: installed?.ignored ?? (origin.hasGlobalIgnore ? [] : undefined),
      };

    const setUp = (): Promise<void> => how.runSetup(this.folder, this.variables);
    if (isSetUp || !keepsInstall(how)) {
      await announce();
      if (!isSetUp) await setUp();
      return this.prepared(brought);
    }
    const globs = inputGlobs(how.inputs ?? [], this.prefix);
    globs.push(...(await undeclaredInputs(top, tracked, globs, () => announce().then(setUp))));
    const prepared = await this.prepared(brought);
    // A reset would undo a change that git sees.
    if (Object.keys({ ...prepared.copied, ...prepared.generated }).length > 0) return prepared;
    const files = [...(await listUntracked(top, tracked))];
    const made: Installed = {
      key,
      time: Date.now(),
      globs,
      inputs: digestOfInputs(tracked, globs),
      files,
      ignored: prepared.ignored,
    };
    replaceFile(this.stateFile('installed'), JSON.stringify(made));
    return prepared;
  }

  private installedFor(key: string, tracked: TrackedPaths): Installed | undefined {
    const text = this.readState('installed');
    const installed = text === undefined ? undefined : (JSON.parse(text) as Installed);
    const isCurrent =
      installed?.key === key &&
      Date.now() - installed.time < INSTALL_LIFE_MS &&
      installed.inputs === digestOfInputs(tracked, installed.globs);
    return isCurrent ? installed : undefined;
  }

  /** Removes what the last holder left. Returns whether all that is installed is still as `setup` left it. */
  private async clear(
    tracked: TrackedPaths,
    installed: Installed | undefined,
    isFresh = false,
  ): Promise<boolean> {
    // git writes only the files that differ, though these decide how every file is written.
    const attributes = [...tracked.files].filter(([path]) => path.endsWith('.gitattributes'));
    const basis = digestOf(JSON.stringify([attributes, this.origin.files]), 32);
    if (!isFresh && this.readState('basis') === basis) {
      try {
        if (await removeLeftovers(this.top, tracked, new Map(installed?.files)))
          return installed !== undefined;
        await removeLeftovers(this.top, tracked);
        return false;
      } catch {
        // What cannot be read or deleted by parts is deleted whole.
      }
    }
    await removeLeftFolder(this.top);
    mkdirSync(this.top, { recursive: true });
    rmSync(this.stateFile('index'), { force: true });
    replaceFile(this.stateFile('basis'), basis);
    return false;
  }

  private async checkOut(
    { commit, branch, trusted }: Start,
    tracked: TrackedPaths,
    note: Preparation['note'],
  ): Promise<void> {
    const { origin, top, inside } = this;
    const ref = `refs/heads/${branch}`;
    await origin.makeRepository(
      top,
      branch === undefined
        ? { '.git/HEAD': `${commit}\n` }
        : { '.git/HEAD': `ref: ${ref}\n`, [`.git/${ref}`]: `${commit}\n` },
    );
    const reset = ['read-tree', '--reset', '-u', commit];
    // A filter runs in the checkout, so its command may be one of the task's files. Git LFS needs the user's credentials.
    if (origin.settings.all.some(({ key }) => /^filter\.(?!lfs\.)/.test(key))) {
      await inside.run(...reset);
    } else {
      const [index, copy] = [this.stateFile('index'), join(top, '.git/index')];
      rmSync(`${index}.lock`, { force: true });
      const env = { GIT_DIR: await origin.main.ownFolder(), GIT_WORK_TREE: top, GIT_INDEX_FILE: index };
      await origin.main
        .in(top)
        .withEnv(env)
        .with({ ...WHOLE_INDEX, ...NO_HOOKS })
        .run(...reset);
      copyFileSync(index, copy);
      // By the index's own time git tells which files may have changed in the second in which they were written.
      const { mtime } = statSync(index);
      utimesSync(copy, mtime, mtime);
    }

    const modules = tracked.files.get('.gitmodules');
    if (modules !== undefined) {
      const isUsers = modules.endsWith((await origin.main.ask('rev-parse', `${trusted}:.gitmodules`)) ?? '-');
      await checkOutSubmodules(isUsers ? origin.main.in(top).with(NO_HOOKS) : inside, origin.main, note);
    }
    makeFolderInside(top, this.prefix);
  }

  private async prepared(brought: Set<string>): Promise<Prepared> {
    const { inside } = this;
    const changes = await changesIn(inside);
    const copies = changes.flatMap(({ path }) =>
      brought.has(path) ? [[path, statIn(inside, path)?.mtimeMs ?? 0] as const] : [],
    );
    const listIgnored = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
    return {
      copied: Object.fromEntries(copies),
      generated: generatedAmong(
        this.top,
        changes.filter(({ path }) => !brought.has(path)),
      ),
      ignored: this.origin.hasGlobalIgnore ? await inside.names(...listIgnored) : undefined,
    };
  }

  private stateFile(name: 'index' | 'basis' | 'installed'): string {
    return join(this.slot.stateFolder, name);
  }

  private readState(name: 'basis' | 'installed'): string | undefined {
    return existsSync(this.stateFile(name)) ? readFileSync(this.stateFile(name), 'utf8') : undefined;
  }
}
