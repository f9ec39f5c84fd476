import { streamName } from '#contracts';
import type { HooklineEvent } from '#contracts';
import { CommandRunner } from '#engine/commands';
import { inReactionTo, Reacts } from '#engine/reactor';
import type { Reactor } from '#engine/reactor';
import { EventStore } from '#engine/store';
import { differ } from '#hooks';
import { DefinitionsAtEvent } from '#hooks/orchestrator';
import type { TaskFact } from '#tasks';
import { ISSUE } from '../issue-decider.js';
import type { IssueRead } from '../issue-decider.js';
import { taskOfIssue } from '../issues.js';
import type { IssueRecord } from '../issues.js';
import { AS_GITHUB } from './github-notices.js';

@Reacts({ name: 'closing an issue' })
export class IssueRecords implements Reactor {
  constructor(
    private readonly store: EventStore,
    private readonly runner: CommandRunner,
    private readonly definitions: DefinitionsAtEvent,
  ) {}

  async load(): Promise<Map<number, IssueRecord>> {
    const events = await this.store.readDecided<IssueRead>('@issue:read');
    return new Map(events.map(({ data }) => [data.number, data]));
  }

  async save(known: Map<number, IssueRecord>, record: IssueRecord): Promise<void> {
    if (!differ(record, known.get(record.number))) return;
    await this.runner.run(ISSUE, AS_GITHUB, {
      stream: streamName('issue', taskOfIssue(record.number)),
      gather: () => ({ do: 'record', record }),
    });
    known.set(record.number, record);
  }

  async react(landed: HooklineEvent<TaskFact>): Promise<void> {
    if (landed.type !== 'task:landed' || !this.definitions.value.config.github.issues) return;
    const {
      subject = '',
      data: { commitHash },
    } = landed;
    await this.runner.run(ISSUE, inReactionTo(landed, 'close issue'), {
      stream: streamName('issue', subject),
      gather: () => ({ do: 'close', subject, commitHash }),
    });
  }
}
