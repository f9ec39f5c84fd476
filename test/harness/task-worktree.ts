import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa, execaSync } from 'execa';
import { gitExecutor } from '#actions/git';
import { Worktree } from '#checkouts/git';
import type { Landed } from '#checkouts/git';
import { messageOf, parseTaskName } from '#contracts';
import { Git } from '#git';
import { Workspace } from '#workspace';
import { performed } from './perform.js';
import type { Occasion } from './perform.js';
import type { Repository } from './repository.js';

interface Settings {
  root?: string;
  copy?: string[];
  setup?: string;
  inputs?: string[];
  base?: string;
  target?: string;
}

/** One task's worktree as its agent and its hooks use it, with no server around it. */
export class TaskWorktree {
  readonly notes: string[] = [];
  private readonly workspace: Workspace;

  constructor(
    private readonly repo: Repository,
    readonly subject = 't1',
    folder = '.',
  ) {
    this.workspace = new Workspace(repo.path(folder));
  }

  get worktree(): Worktree {
    return new Worktree(this.workspace, this.subject);
  }

  get path(): string {
    return this.worktree.path;
  }

  async make({ setup, copy = [], ...settings }: Settings = {}): Promise<this> {
    await this.worktree.ensure(this.git, {
      ...settings,
      copy,
      setup,
      runSetup: async (cwd, env) => {
        await execa('sh', ['-c', setup ?? ''], { cwd, env });
      },
      note: (text) => this.notes.push(text),
      describe: messageOf,
    });
    return this;
  }

  /** Runs a script as the agent. */
  sh(script: string): string {
    return execaSync('sh', ['-ec', script], {
      cwd: this.worktree.folder,
      env: this.repo.env,
      extendEnv: false,
    }).stdout;
  }

  write(path: string, content: string): void {
    mkdirSync(dirname(join(this.path, path)), { recursive: true });
    writeFileSync(join(this.path, path), content);
  }

  act(action: object, occasion: Occasion = {}, executor = gitExecutor) {
    return performed(executor, this.workspace.root, action, {
      type: 'task:submitted',
      data: parseTaskName(this.subject),
      ...occasion,
    });
  }

  commit(occasion?: Occasion) {
    return this.act({ operation: 'commit', messageTemplate: 'Do the task' }, occasion);
  }

  merge(occasion?: Occasion) {
    return this.act({ operation: 'merge', into: 'main' }, occasion);
  }

  /** Commits and merges, and returns the first error. */
  async land(): Promise<string | undefined> {
    return (await this.commit()).error ?? (await this.merge()).error;
  }

  /** As after a run of its agent. */
  handOver() {
    return this.worktree.withWork(this.git, (work) => work.handOver());
  }

  /** As before a run of its agent. */
  async offerBase(): Promise<this> {
    await this.worktree.offerBase(this.git);
    return this;
  }

  sweep(landed?: Landed) {
    return this.worktree.release(this.git, { isStillIdle: () => Promise.resolve(true), landed });
  }

  cancel() {
    return this.worktree.release(this.git, { isStillIdle: () => Promise.resolve(true), isCancelled: true });
  }

  private get git(): Git {
    return new Git(this.workspace.root, new AbortController().signal);
  }
}
