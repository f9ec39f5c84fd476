import { DEFAULT_CONFIG, parseTaskName } from '#contracts';
import type { Config } from '#contracts';
import { Git } from '#git';
import type { CommitStep, LandingEntry, LandingStep, VerifyResult, VerifyStep } from '#landing';
import { auditTarget, canGoOn, landingExecutor, taskDiff } from '#landing/git-worker';
import { Workspace } from '#workspace';
import type { AuditRequest, DiffRequest } from '../../libs/landing/src/questions.js';
import { performedWith } from './perform.js';
import type { Occasion } from './perform.js';
import type { Repository } from './repository.js';
import { TaskWorktree } from './task-worktree.js';

/** The merge queue's steps on `main`, run as the git worker runs them, with no server around them. */
export class LandingSteps {
  worktree: Config['worktree'] = { copy: [], base: 'main' };
  github: Config['github'] = {};
  landing: Omit<VerifyStep, 'step' | 'entries'> = {
    target: 'main',
    verify: [],
    strategy: 'merge',
    push: false,
  };

  constructor(
    private readonly repo: Repository,
    private readonly folder = '.',
  ) {}

  verifyWith(command: string, { timeout = 60_000, retry = 0 } = {}): void {
    this.landing.verify = [{ command, timeout, retry }];
  }

  /** A task whose agent has run a script in its worktree. */
  async task(subject: string, script = ':'): Promise<TaskWorktree> {
    const { base: target, ...settings } = this.worktree;
    const task = await new TaskWorktree(this.repo, subject, this.folder).make({ ...settings, target });
    task.sh(script);
    return task;
  }

  submit(subject: string, changes: CommitStep['changes'] = 'required', occasion?: Occasion) {
    const event = { data: parseTaskName(subject), variables: { task: { title: `Do ${subject}` } } };
    return this.run({ step: 'commit', target: this.landing.target, changes }, { ...event, ...occasion });
  }

  /** The entry of a task that has run a script and submitted. */
  async entry(subject: string, script?: string): Promise<LandingEntry> {
    await this.task(subject, script);
    const { output, error } = await this.submit(subject);
    if (error !== undefined) throw new Error(error);
    return { subject, title: `Do ${subject}`, commit: output?.commitHash as string };
  }

  async verify(...entries: LandingEntry[]) {
    const { output, error } = await this.run({ step: 'verify', entries, ...this.landing });
    if (error !== undefined) throw new Error(error);
    return output as VerifyResult & { stdout?: string; stderr?: string };
  }

  async move({ base, candidate }: VerifyResult) {
    const { target, push } = this.landing;
    const { output, error } = await this.run({ step: 'move', target, base, candidate, push });
    if (error !== undefined) throw new Error(error);
    return output;
  }

  async land(...entries: LandingEntry[]) {
    const verified = await this.verify(...entries);
    const moved = verified.failure ?? (await this.move(verified));
    if (verified.merged.length < entries.length || JSON.stringify(moved) !== '{"result":"moved"}')
      throw new Error(`not landed: ${JSON.stringify([verified, moved])}`);
    return verified;
  }

  update(subject: string, occasion?: Occasion) {
    return this.run({ step: 'update', target: this.landing.target, subject }, occasion);
  }

  canGoOn(request: { base: string; candidate?: string }) {
    return canGoOn(this.git, { target: this.landing.target, ...request });
  }

  audit(request: Omit<AuditRequest, 'target'>) {
    return auditTarget(this.git, { target: this.landing.target, ...request });
  }

  diff(request: DiffRequest) {
    return taskDiff(this.git, new Workspace(this.git.cwd), { target: this.landing.target, ...request });
  }

  run(fields: LandingStep, occasion?: Occasion) {
    const config = { ...DEFAULT_CONFIG, worktree: this.worktree, github: this.github };
    return performedWith(landingExecutor, this.git.cwd, { fields, timeout: 100_000 }, config, occasion);
  }

  private get git(): Git {
    return new Git(this.repo.path(this.folder), new AbortController().signal);
  }
}
