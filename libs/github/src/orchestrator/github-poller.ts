import pLimit from 'p-limit';
import { DEFINITIONS_STREAM, messageOf, pollInterval, usesPullRequests } from '#contracts';
import type { HooklineEvent } from '#contracts';
import { Bus } from '#engine/bus';
import { Log, throttled } from '#engine/service';
import { READ_MODELS } from '#engine/store';
import type { Definitions } from '#hooks';
import { ReadModels } from '../../../engine/src/http/read-models.js';
import { CurrentDefinitions } from '../../../hooks/src/orchestrator/current-definitions.js';
import { Reacts } from '../../../engine/src/reactor/reactor.js';
import type { Reactor, ReactorTerm } from '../../../engine/src/reactor/reactor.js';
import { isFollowed } from '../pull-request-state.js';
import type { PullRequestState } from '../pull-request-state.js';
import { GithubNotices } from './github-notices.js';
import { GithubReader, ReadFailed } from './github-reader.js';
import { IssuePoll } from './issue-poll.js';
import type { IssueMemory } from './issue-poll.js';
import { IssueRecords } from './issue-records.js';
import { IssueTasks } from './issue-tasks.js';
import { ISSUES, PollTimetable } from './poll-timetable.js';
import { PullRequestRuns } from './pull-request-runs.js';
import { PullRequests } from './pull-requests.js';

/** For how many poll intervals a read must fail before a person is told. */
const POLLS_BEFORE_NOTICE = 3;
/** Keeps a start with thousands of tasks from queueing the API's queries behind its own. */
const TASKS_READ_AT_ONCE = 20;

/** What the poller keeps in memory under one configuration. */
interface Memory {
  timetable: PollTimetable;
  issues: IssueMemory;
  /** Since when each key of the timetable has failed to be read, in epoch milliseconds. */
  failing: Map<string, number>;
  /** No outage that a person was told of is left open. */
  isHealthy: boolean;
}

interface Term {
  github: GithubReader;
  signal: AbortSignal;
  /** None until it is loaded, and while no setting needs GitHub. */
  memory?: Memory;
  mustLoad: boolean;
}

/** Follows issues and pull requests, in a loop of its own beside the process manager. A webhook only makes it look sooner. */
@Reacts({ name: 'following GitHub' })
export class GithubPoller implements Reactor {
  private term!: Term;
  private warn!: (message: string) => void;

  constructor(
    private readonly bus: Bus,
    private readonly models: ReadModels,
    private readonly definitions: CurrentDefinitions,
    private readonly runs: PullRequestRuns,
    private readonly pullRequests: PullRequests,
    private readonly records: IssueRecords,
    private readonly tasks: IssueTasks,
    private readonly notices: GithubNotices,
    private readonly log: Log,
  ) {}

  start({ signal }: ReactorTerm): void {
    this.term = { github: new GithubReader(this.bus, signal), signal, mustLoad: true };
    this.warn = throttled(this.log);
  }

  notice(event: HooklineEvent): boolean {
    const isSetting =
      event.stream === DEFINITIONS_STREAM && ['hook:configured', 'hook:work-resumed'].includes(event.type);
    this.term.mustLoad ||= isSetting;
    return isSetting || (this.term.memory?.timetable.notice(event) ?? false);
  }

  forget(): void {
    this.term.mustLoad = true;
  }

  async pass(): Promise<number | undefined> {
    const { term, warn } = this;
    if (term.mustLoad) await this.load(term);
    const { memory } = term;
    if (!memory) return undefined;

    const { timetable, failing } = memory;
    for (const key of timetable.takeDue()) {
      term.signal.throwIfAborted();
      const definitions = await this.definitions.read();
      try {
        await (key === ISSUES
          ? this.pollIssues(term, memory, definitions)
          : this.advance(key, term, memory, definitions));
        failing.delete(key);
      } catch (error) {
        term.signal.throwIfAborted();
        warn(`could not follow GitHub for ${key}: ${messageOf(error)}`);
        await this.failed(key, error, memory, pollInterval(definitions.config.github));
      }
    }
    if (failing.size === 0 && !memory.isHealthy) await this.notices.pollingWorks();
    memory.isHealthy = failing.size === 0;
    return timetable.untilNext;
  }

  private async failed(
    key: string,
    error: unknown,
    { timetable, failing }: Memory,
    pollMs: number,
  ): Promise<void> {
    const message = messageOf(error);
    timetable.plan(key, (error instanceof ReadFailed ? error.retryAfter : undefined) ?? pollMs);
    timetable.endTurn(key);
    const since = failing.get(key) ?? Date.now();
    failing.set(key, since);
    if (Date.now() - since < POLLS_BEFORE_NOTICE * pollMs) return;
    await this.notices.pollingFails(message);
    if (key !== ISSUES) await this.pullRequests.markUnreadable(key, message);
  }

  /** Makes everything due. The timetable is in place first, so that it misses no event while the rest is read. */
  private async load(term: Term): Promise<void> {
    term.mustLoad = false;
    term.memory = undefined;
    const { landing, github } = (await this.definitions.read()).config;
    if (!github.issues && !usesPullRequests(landing)) return;
    const [timetable, issues] = [new PollTimetable(), { records: new Map(), texts: new Map() }];
    term.memory = { timetable, issues, failing: new Map(), isHealthy: false };
    // The issues come first, so that nothing is merged for one that was closed while Hookline was down.
    timetable.plan(ISSUES, 0);
    issues.records = await this.records.load();
    if (usesPullRequests(landing)) {
      await this.models.catchUp();
      // A task that is done or cancelled may have left a pull request that is still to be closed.
      const tasks = await this.models.of(READ_MODELS.tasks).find({ select: { key: true, status: true } });
      const latest = await pLimit(TASKS_READ_AT_ONCE).map(tasks, ({ key }) => this.runs.latest(key));
      // The pull request that had the turn is looked at first, and so keeps it.
      const hasTurn = ({ state }: { state: PullRequestState }): number =>
        Number(state.approval?.hasTurn ?? false);
      const followed = latest.filter(
        ({ state }, index) => isFollowed(state) || tasks[index]?.status === 'landing',
      );
      for (const { subject } of followed.sort((a, b) => hasTurn(b) - hasTurn(a))) timetable.plan(subject, 0);
    }
  }

  private async advance(
    subject: string,
    { github }: Term,
    { timetable }: Memory,
    definitions: Definitions,
  ): Promise<void> {
    const { landing } = definitions.config;
    if (!usesPullRequests(landing)) return;
    const isTurnFree = (target: string): boolean => timetable.isTurnFree(target, subject);
    const decision = await this.pullRequests.advance(subject, { definitions, landing, github, isTurnFree });
    timetable.planAfter(subject, decision, pollInterval(definitions.config.github));
  }

  private async pollIssues(term: Term, memory: Memory, { config }: Definitions): Promise<void> {
    if (!config.github.issues) return;
    const { records, tasks, notices } = this;
    const isMerged = async (subject: string): Promise<boolean> =>
      usesPullRequests(config.landing) && this.pullRequests.isMerged(subject, term.github, config);
    const parts = { github: term.github, records, tasks, notices, isMerged };
    await new IssuePoll(parts, memory.issues, config, config.github.issues.label).run();
    memory.timetable.plan(ISSUES, pollInterval(config.github));
  }
}
