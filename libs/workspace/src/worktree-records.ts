import { existsSync, readFileSync } from 'node:fs';
import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { basename, join, relative, resolve } from 'node:path';
import { ifMissing } from '#contracts';
import { digestOf, nameOfTask } from '#contracts/branch-names';
import { fileIdentity } from './file-identity.js';
import { replaceFileAsync } from './replace-file.js';
import { WORKTREE_RECORDS } from './state-folders.js';
import type { Workspace } from './workspace.js';

/** What preparing put into a worktree, which is not its task's work. */
export interface Prepared {
  /** The copied files that git sees as changes, each with the time of its last write. */
  copied: Record<string, number>;
  /** The changes that the setup made: a digest of each file as it left it, and the index's entry before that. */
  generated: Record<string, { digest: string; entry?: string }>;
  /** The files and folders that git ignored. Only a user with a global ignore file needs them. */
  ignored?: string[];
}

/** Where a checkout is, in a way that outlasts a move of the repository, with its checkouts or without. */
export interface Place {
  /** From the workspace's root. */
  path: string;
  /** The checkout and the workspace's state folder, as they were when this was written. */
  was?: { path: string; stateDir: string };
}

/** The last handover. `commit` is `head`, or a snapshot on top of it. */
export interface Handed {
  commit: string;
  head: string;
  /** The snapshot's tree. */
  tree?: string;
  /** The commit that was being merged in, which is the snapshot's second parent. */
  merging?: string;
}

/** Each step is recorded before it starts, so a step that a crash cut short is seen. */
export interface WorktreeRecord extends Place, Partial<Prepared> {
  subject: string;
  /** `elsewhere`: the latest work was done on another machine, so a checkout that is here is out of date. */
  state: 'requested' | 'checking-out' | 'preparing' | 'ready' | 'elsewhere' | 'removing' | 'freed';
  /** None for a linked worktree of an earlier release. */
  slot?: number;
  /** The link by the task's name, from the checkout, if what is installed in it keeps it from being moved there. */
  link?: string;
  branch: string;
  /** The folder in the worktree that stands for the workspace's root. */
  prefix: string;
  base?: string;
  /** The commits of `base` that Hookline has put into the worktree: the first, and each that it merged in. */
  baseCommits?: string[];
  handed?: Handed;
  /** On a remote worker: the handover that the user's repository was last known to have. */
  shared?: string;
  /** Where Hookline last put the branch in the user's repository. */
  branchTip?: string;
  /** The commits that were made in the worktree. */
  made?: string[];
  /** The branch of the user's that a hook's `checkout-branch` has switched to. */
  switchedTo?: string;
  /** Set from when a merge begins to write files until it has ended. */
  merging?: { key: string; head: string; tree: string };
  failure?: string;
  kept?: KeepReason;
}

export interface KeepReason {
  reason: string;
  isUnmerged?: true;
}

export function isPending({ state, failure }: WorktreeRecord): boolean {
  return state !== 'ready' && failure === undefined;
}

export function placeOf(path: string, { root, stateDir }: Workspace): Place {
  return { path: relative(root, path), was: { path, stateDir } };
}

export function pathOf({ path, was }: Place, { root }: Workspace): string {
  const near = resolve(root, path);
  if (!was || existsSync(near)) return near;
  // The folder of worktrees is named after the repository, and may have been renamed with it.
  const renamed = resolve(
    root,
    path.replace(/(?<=^\.\.\/)[^/]+(?=\.worktrees\/)/, () => basename(root)),
  );
  return [was.path, renamed].find(existsSync) ?? near;
}

/** A copy of a repository has the original's records, and must not work in its checkouts or delete them. */
export function isOfOriginal(place: Place, workspace: Workspace): boolean {
  const { was } = place;
  if (!was || was.stateDir === workspace.stateDir || pathOf(place, workspace) !== was.path) return false;
  const original = fileIdentity(join(was.stateDir, WORKTREE_RECORDS));
  return original !== undefined && original !== fileIdentity(join(workspace.stateDir, WORKTREE_RECORDS));
}

export function folderOf(record: WorktreeRecord, workspace: Workspace): string {
  return join(pathOf(record, workspace), record.prefix);
}

/** A file for each task, in the workspace's state folder whatever `worktree.root` is. */
export class WorktreeRecords {
  /** Where earlier releases made worktrees by default. */
  readonly home: string;
  readonly folder: string;

  constructor(private readonly workspace: Workspace) {
    this.home = join(workspace.definitionsDir, 'worktrees');
    this.folder = join(workspace.stateDir, WORKTREE_RECORDS);
  }

  initial(subject: string): WorktreeRecord {
    const name = nameOfTask(subject);
    const path = relative(this.workspace.root, join(this.home, name));
    return { subject, state: 'requested', path, branch: `hookline/${name}`, prefix: '' };
  }

  read(subject: string): WorktreeRecord | undefined {
    try {
      return JSON.parse(readFileSync(this.fileOf(subject), 'utf8')) as WorktreeRecord;
    } catch (error) {
      ifMissing(error);
      return undefined;
    }
  }

  async all(): Promise<WorktreeRecord[]> {
    const records: WorktreeRecord[] = [];
    for (const name of (await readdir(this.folder).catch(ifMissing)) ?? []) {
      const text =
        name.endsWith('.json') && (await readFile(join(this.folder, name), 'utf8').catch(ifMissing));
      if (text) records.push(JSON.parse(text) as WorktreeRecord);
    }
    return records;
  }

  /** The caller holds the record's lock. */
  async write(record: WorktreeRecord): Promise<void> {
    const [file, ignore] = [this.fileOf(record.subject), join(this.home, '.gitignore')];
    await mkdir(this.folder, { recursive: true });
    if (existsSync(this.home) && !existsSync(ignore)) await writeFile(ignore, '*\n');
    await replaceFileAsync(file, JSON.stringify(record));
  }

  async delete(subject: string): Promise<void> {
    await rm(this.fileOf(subject), { force: true });
  }

  lockOf(subject: string): string {
    return join(this.folder, '../locks', digestOf(subject, 32));
  }

  /** A subject may be too long for a file's name, or differ from another only in case. */
  private fileOf(subject: string): string {
    return join(this.folder, `${digestOf(subject, 32)}.json`);
  }
}
