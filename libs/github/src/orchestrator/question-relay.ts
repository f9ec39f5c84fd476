import {
  DEFINITIONS_STREAM,
  messageOf,
  parseTaskName,
  pollInterval,
  streamName,
  taskNamedIn,
  usesPullRequests,
} from '#contracts';
import type { Config, HooklineEvent } from '#contracts';
import { CommandRunner } from '#engine/commands';
import { RouteBus } from '#engine/http';
import { inReactionTo, isRefusal, Reacts } from '#engine/reactor';
import type { Reactor, ReactorTerm } from '#engine/reactor';
import { Log, throttled } from '#engine/service';
import { derivedId, EventStore } from '#engine/store';
import { CurrentDefinitions } from '#hooks/orchestrator';
import { QUESTION_ROUTES } from '#sessions/api';
import type { Question } from '#sessions/api';
import { subjectOfChain } from '../chain-pull-request.js';
import { ISSUE } from '../issue-decider.js';
import type { IssueRead } from '../issue-decider.js';
import { commentFor, markerOf } from '../questions.js';
import { AS_GITHUB, GithubNotices } from './github-notices.js';
import { GithubReader } from './github-reader.js';
import { PullRequestRuns } from './pull-request-runs.js';

const QUESTIONS = 'the questions';

/** Posts each open question on its task's pull request or issue, and takes a reply there as its answer. */
@Reacts({ name: 'relaying questions to GitHub' })
export class QuestionRelay implements Reactor {
  private hasFailed = false;
  private readonly warn: (message: string) => void;

  constructor(
    private readonly definitions: CurrentDefinitions,
    private readonly store: EventStore,
    private readonly routes: RouteBus,
    private readonly runner: CommandRunner,
    private readonly github: GithubReader,
    private readonly notices: GithubNotices,
    private readonly pullRequests: PullRequestRuns,
    log: Log,
  ) {
    this.warn = throttled(log);
  }

  notice({ type, stream }: HooklineEvent): boolean {
    return stream === DEFINITIONS_STREAM || ['question:asked', 'github:issue_comment.created'].includes(type);
  }

  async pass({ signal }: ReactorTerm): Promise<number | undefined> {
    const { config } = await this.definitions.read();
    if (!config.github.issues && !usesPullRequests(config.landing)) return undefined;
    const pollMs = pollInterval(config.github);
    const { items } = await this.routes.send(QUESTION_ROUTES, 'GET /v1/questions', {
      caller: AS_GITHUB,
      query: { limit: 500 },
    });
    let failure: unknown;
    const used = new Set<string>();
    for (const question of items.toSorted((a, b) => a.askedAt.localeCompare(b.askedAt)))
      await this.relay(question, config, used).catch((error: unknown) => {
        signal.throwIfAborted();
        // A refusal means that the question has been answered or withdrawn meanwhile.
        if (!isRefusal(error)) failure = error;
      });
    if (this.hasFailed && !failure) await this.notices.readWorked(QUESTIONS);
    this.hasFailed = failure !== undefined;
    if (!failure) return pollMs;
    this.warn(`could not follow GitHub for ${QUESTIONS}: ${messageOf(failure)}`);
    return (await this.notices.readFailed(QUESTIONS, failure, pollMs)).retryMs;
  }

  /** A reply names no question, so a chain's pull request has one at a time. `used` has the places that have theirs. */
  private async relay(question: Question, config: Config, used: Set<string>): Promise<void> {
    const { questionId: id } = question;
    const task = taskNamedIn(question);
    const place = task === undefined ? undefined : await this.placeOf(task);
    const asked = place && (await this.store.byIds([id])).get(id);
    if (task === undefined || !place || !asked) return;
    const { repository, number } = place;
    if (used.has(`${repository}#${number}`)) return;
    used.add(`${repository}#${number}`);
    await this.runner.run(ISSUE, inReactionTo(asked, 'post question'), {
      stream: streamName('issue', task),
      gather: () => ({ do: 'ask', repository, number, comment: commentFor(question) }),
    });
    const { reply } = await this.github.read(
      'reply',
      { number, marker: markerOf(question) },
      config,
      repository,
    );
    if (!reply) return;
    await this.routes.send(QUESTION_ROUTES, 'POST /v1/questions/:id/answer', {
      caller: { user: `github:${reply.author}`, commandId: derivedId(id, 'reply') },
      id,
      body: { text: reply.text },
    });
  }

  private async placeOf(task: string): Promise<{ repository: string; number: number } | undefined> {
    const { chainId } = parseTaskName(task);
    for (const subject of chainId === undefined ? [task] : [task, subjectOfChain(chainId)]) {
      const { pull } = (await this.pullRequests.latest(subject)).state;
      if (pull) return pull;
    }
    const events = await this.store.readStreamAfter<IssueRead>(streamName('issue', task), 0);
    return ISSUE.evolve(undefined, events);
  }
}
