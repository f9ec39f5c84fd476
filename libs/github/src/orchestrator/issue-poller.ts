import pLimit from 'p-limit';
import { DEFINITIONS_STREAM, messageOf, pollInterval, usesPullRequests } from '#contracts';
import type { Config, HooklineEvent } from '#contracts';
import { Reacts } from '#engine/reactor';
import type { Reactor, ReactorTerm } from '#engine/reactor';
import { Log, throttled } from '#engine/service';
import { CurrentDefinitions } from '#hooks/orchestrator';
import { isMerged } from '../pull-request-state.js';
import { GithubNotices } from './github-notices.js';
import { GithubReader } from './github-reader.js';
import { IssuePoll } from './issue-poll.js';
import type { IssueMemory } from './issue-poll.js';
import { IssueRecords } from './issue-records.js';
import { IssueTasks } from './issue-tasks.js';
import { PullRequestRuns } from './pull-request-runs.js';

/** The issues' key among what is read from GitHub. All other keys are tasks' subjects, which hold no space. */
export const ISSUES = 'the issues';

/** Issues are always polled; a webhook only brings the next poll forward. */
@Reacts({ name: 'following GitHub issues' })
export class IssuePoller implements Reactor {
  private memory?: IssueMemory;
  /** In epoch milliseconds. */
  private dueAt = 0;
  private signal = AbortSignal.abort();
  private readonly inTurn = pLimit(1);
  private readonly warn: (message: string) => void;

  constructor(
    private readonly definitions: CurrentDefinitions,
    private readonly github: GithubReader,
    private readonly records: IssueRecords,
    private readonly tasks: IssueTasks,
    private readonly notices: GithubNotices,
    private readonly pullRequests: PullRequestRuns,
    log: Log,
  ) {
    this.warn = throttled(log);
  }

  start({ signal }: ReactorTerm): void {
    this.signal = signal;
    this.forget();
  }

  notice({ type, stream }: HooklineEvent): boolean {
    if (stream === DEFINITIONS_STREAM && ['hook:configured', 'hook:work-resumed'].includes(type))
      this.forget();
    else if (/^github:(issues|issue_dependencies)\./.test(type)) this.dueAt = 0;
    else return false;
    return true;
  }

  forget(): void {
    [this.memory, this.dueAt] = [undefined, 0];
    this.notices.reset();
  }

  /** Another reactor may call this too, to act only on issues that are up to date. */
  pass(): Promise<number | undefined> {
    return this.inTurn(async () => {
      const { config } = await this.definitions.read();
      if (!config.github.issues) return undefined;
      if (this.dueAt <= Date.now()) {
        this.dueAt = Infinity;
        const delayMs = await this.poll(config, config.github.issues.label).catch((error: unknown) => {
          this.dueAt = 0;
          throw error;
        });
        this.dueAt = Math.min(this.dueAt, Date.now() + delayMs);
      }
      return Math.max(this.dueAt - Date.now(), 0);
    });
  }

  private async poll(config: Config, label: string): Promise<number> {
    const { github, records, tasks, notices } = this;
    const parts = {
      github,
      records,
      tasks,
      notices,
      isMerged: (subject: string) => this.isMerged(subject, config),
    };
    const pollMs = pollInterval(config.github);
    try {
      const memory = (this.memory ??= { records: await records.load(), texts: new Map() });
      await new IssuePoll(parts, memory, config, label).run();
      await notices.readWorked(ISSUES);
      return pollMs;
    } catch (error) {
      this.signal.throwIfAborted();
      this.warn(`could not follow GitHub for ${ISSUES}: ${messageOf(error)}`);
      return (await notices.readFailed(ISSUES, error, pollMs)).retryMs;
    }
  }

  private async isMerged(subject: string, config: Config): Promise<boolean> {
    if (!usesPullRequests(config.landing)) return false;
    const { pull, phase } = (await this.pullRequests.latest(subject)).state;
    if (isMerged(phase) || !pull) return isMerged(phase);
    const report = await this.github.read('pullRequest', { number: pull.number }, config, pull.repository);
    return report.mergeCommit !== undefined;
  }
}
