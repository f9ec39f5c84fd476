import { existsSync, readFileSync } from 'node:fs';
import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join, relative, resolve } from 'node:path';
import { ifMissing } from '#contracts';
import { digestOf, nameOfTask } from '#contracts/branch-names';
import { replaceFileAsync } from './replace-file.js';
import { WORKTREE_RECORDS } from './state-folders.js';
import type { Workspace } from './workspace.js';

/** What preparing put into a worktree, which is not its task's work. */
export interface Prepared {
  /** The copied files that git sees as changes, each with the time of its last write. */
  copied: Record<string, number>;
  /** The files and folders that git ignored. */
  ignored: string[];
}

/** Each step is recorded before it starts, so a step that a crash cut short is seen. */
export interface WorktreeRecord extends Partial<Prepared> {
  subject: string;
  state: 'requested' | 'checking-out' | 'preparing' | 'ready' | 'removing';
  /** From the workspace's root. */
  path: string;
  branch: string;
  /** The folder in the worktree that stands for the workspace's root. */
  prefix: string;
  base?: string;
  /** The commits of `base` that Hookline has put into the worktree: the first, and each that it merged in. */
  baseCommits?: string[];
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

export function folderOf({ path, prefix }: WorktreeRecord, { root }: Workspace): string {
  return join(resolve(root, path), prefix);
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

  async subjects(): Promise<string[]> {
    const subjects: string[] = [];
    for (const name of (await readdir(this.folder).catch(ifMissing)) ?? []) {
      const text =
        name.endsWith('.json') && (await readFile(join(this.folder, name), 'utf8').catch(ifMissing));
      if (text) subjects.push((JSON.parse(text) as WorktreeRecord).subject);
    }
    return subjects;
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
