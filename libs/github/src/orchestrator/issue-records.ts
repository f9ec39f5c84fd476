import { ACTIONS } from '#actions';
import { streamName } from '#contracts';
import type { Action, Fact, HooklineEvent, JsonObject } from '#contracts';
import { EventStore } from '#engine/store';
import { differ, hookAt } from '#hooks';
import { Decisions } from '../../../engine/src/commands/decisions.js';
import { inReactionTo, Reacts } from '../../../engine/src/reactor/reactor.js';
import type { Reactor } from '../../../engine/src/reactor/reactor.js';
import { DefinitionsAtEvent } from '../../../hooks/src/orchestrator/definitions-at-event.js';
import type { TaskFact } from '../../../tasks/src/board.js';
import { taskOfIssue } from '../issues.js';
import type { IssueRecord } from '../issues.js';
import { AS_GITHUB } from './github-notices.js';

type IssueRead = Fact<'@issue:read', IssueRecord>;
/** It carries the hook that closes the issue, which can be seen and retried like any other. */
type IssueLanded = Fact<'github:issue-landed'>;

/** The stream of a task's issue: what the issue has given the task, and the task's landing. */
@Reacts({ name: 'closing an issue' })
export class IssueRecords implements Reactor {
  constructor(
    private readonly store: EventStore,
    private readonly decisions: Decisions,
    private readonly definitions: DefinitionsAtEvent,
  ) {}

  /** The latest record of each issue, by its number. */
  async load(): Promise<Map<number, IssueRecord>> {
    const events = await this.store.readDecided<IssueRead>('@issue:read');
    return new Map(events.map(({ data }) => [data.number, data]));
  }

  /** Stores a record, unless `known` has it already. */
  async save(known: Map<number, IssueRecord>, record: IssueRecord): Promise<void> {
    if (!differ(record, known.get(record.number))) return;
    await this.decisions.make<IssueRead>(AS_GITHUB, {
      stream: () => streamName('issue', taskOfIssue(record.number)),
      decide: () => [{ type: '@issue:read', data: record }],
    });
    known.set(record.number, record);
  }

  /** Has the issue of a task that has landed told of the commit, and closed. A task with no issue has no records. */
  async react(landed: HooklineEvent<TaskFact>): Promise<void> {
    if (landed.type !== 'task:landed' || !this.definitions.value.config.github.issues) return;
    const {
      subject = '',
      data: { commitHash },
    } = landed;
    await this.decisions.make<IssueRead | IssueLanded>(inReactionTo(landed, 'close issue'), {
      stream: () => streamName('issue', subject),
      decide: (history) => {
        const issue = history.findLast((event) => event.type === '@issue:read')?.data;
        const hook = hookAt('issue', 'close', [
          githubAction({ operation: 'add-comment', bodyTemplate: 'Landed in {{commitHash}}.' }),
          githubAction({ operation: 'close-issue' }),
        ]);
        if (!issue || !hook) return [];
        const data = { repository: issue.repository, issueNumber: issue.number, commitHash, hooks: [hook] };
        return [{ type: 'github:issue-landed', subject, data }];
      },
    });
  }
}

function githubAction(written: JsonObject): Action {
  const fields = ACTIONS.get('github')?.fields.parse({ ...written, repository: '{{repository}}' }) ?? {};
  return {
    type: 'github',
    fields,
    timeout: 120_000,
    retry: { attempts: 8, backoff: 5000 },
    blocking: true,
    repeatable: true,
  };
}
