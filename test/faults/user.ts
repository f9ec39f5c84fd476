import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import type { Report } from '#attention/api';
import type { Deployment } from '../harness/deployment.js';
import { until } from '../harness/until.js';
import { PATIENCE_MS } from './system.js';
import { configWith } from './task-load.js';

/** The name under which the user's moves of the target are in its reflog. */
export const USER = 'The user';

const CONFIG = '.hookline/config.yaml';
/** The first round is quick, so that a short run has all of it. Later ones leave the queue time to land. */
const PAUSE_MS = { first: 300, later: 2500 };

/** A report, with the files that the target had before and after it was asked for. */
export interface Reading {
  report: Report;
  /** The tasks that had been added by then. */
  tasks: string[];
  before: string[];
  after: string[];
}

/** A person at work in the checkout. Their git may fail, as on a lock of the queue's, and they then go on to the next thing. */
export class User {
  /** The text of each configuration that they saved, oldest first. */
  readonly saved: string[] = [];
  readonly readings: Reading[] = [];
  /** What went through, by name. */
  readonly did: string[] = [];
  private round = 0;

  constructor(
    private readonly hookline: Deployment,
    private readonly tasks: string[],
  ) {}

  /** Makes the branch `old`, with no definitions, and `lax`, with no verify and a hook of its own. */
  makeBranches(): void {
    const { repo } = this.hookline;
    repo.git('switch', '--quiet', '--create', 'lax');
    repo.commit('Relax', {
      [CONFIG]: JSON.stringify({ landing: { into: 'main', verify: 'none' } }),
      '.hookline/hooks/lax.yaml':
        '- { name: lax, trigger: task:submit, actions: [{ type: command, command: "true" }] }',
    });
    repo.git('switch', '--quiet', '--create', 'old');
    repo.git('rm', '--quiet', '-r', '.hookline');
    repo.commit('Do without Hookline');
    repo.git('switch', '--quiet', 'main');
  }

  async run(stop: AbortSignal): Promise<void> {
    for (; !stop.aborted; this.round++) {
      const acts = {
        switch: () => this.shell('git switch lax'),
        stash: () => this.saveAndStash(),
        detach: () => this.shell('git switch --detach old'),
        amend: () => this.commitAndAmend(),
        ...(this.round % 2 === 0
          ? { revert: () => this.undoLanding('git revert --no-edit --mainline 1 HEAD') }
          : { reset: () => this.undoLanding('git reset --hard HEAD^') }),
      };
      for (const [name, act] of Object.entries(acts)) {
        if (await act()) this.did.push(name);
        await this.read().catch(() => undefined);
        await this.pause();
      }
    }
  }

  async read(): Promise<Reading> {
    const files = () => this.hookline.repo.git('ls-tree', '--name-only', 'main').split('\n');
    const [tasks, before] = [[...this.tasks], files()];
    const reading = { tasks, before, report: await this.hookline.api.report(), after: files() };
    this.readings.push(reading);
    return reading;
  }

  private async saveAndStash(): Promise<boolean> {
    if (!(await this.shell('git switch main'))) return false;
    const text = configWith(11 + this.round);
    this.saved.push(text);
    this.hookline.repo.write(CONFIG, text);
    const isTaken = async () => {
      const { items } = await this.hookline.api.events.list({
        type: 'hook:file-taken',
        order: 'desc',
        limit: 1,
      });
      return JSON.stringify(items[0]?.data).includes(JSON.stringify(text));
    };
    await until('the save to go into force', isTaken, PATIENCE_MS);
    return this.shell('git stash && git stash drop');
  }

  /** Tasks may start from the commit before it is amended. */
  private async commitAndAmend(): Promise<boolean> {
    const [kept, secret] = [`note-${this.round}`, `private-${this.round}`];
    const commit = `touch ${kept} ${secret} && git add ${kept} ${secret} && git commit --message ${kept}`;
    if (!(await this.shell(`git switch main && ${commit}`))) return false;
    await this.pause();
    return this.shell(
      `[ "$(git log -1 --format=%s)" = ${kept} ] && git rm ${secret} && git commit --amend --no-edit`,
    );
  }

  /** Undoes the latest landing that the report names, other than the first, which the checker's own tests need. */
  private async undoLanding(command: string): Promise<boolean> {
    const isAtTip = async () => {
      const { landed } = (await this.read()).report;
      const tip = this.hookline.repo.git('rev-parse', 'main');
      return landed.length > 1 && landed.some(({ commitHash }) => commitHash === tip) && tip;
    };
    const patience = this.tasks.length > 1 ? 3 * PAUSE_MS.later : 0;
    const tip = await until('a landing', isAtTip, patience).catch(() => undefined);
    return (
      tip !== undefined && this.shell(`git switch main && [ $(git rev-parse HEAD) = ${tip} ] && ${command}`)
    );
  }

  private pause(): Promise<void> {
    return sleep(this.round === 0 ? PAUSE_MS.first : PAUSE_MS.later);
  }

  private async shell(line: string): Promise<boolean> {
    const { root: cwd, env } = this.hookline.repo;
    const options = { cwd, env: { ...env, GIT_COMMITTER_NAME: USER }, extendEnv: false, reject: false };
    return (await execa('sh', ['-c', line], options)).exitCode === 0;
  }
}
