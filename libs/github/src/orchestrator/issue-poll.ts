import { FINISHED, hasCode, HooklineError } from '#contracts';
import type { Config } from '#contracts';
import type { GithubReads, ListedIssue } from '../reads.js';
import { followsIssue, issueUrlOf, recordOf, taskOfIssue } from '../issues.js';
import type { IssueRecord, WantedIssue } from '../issues.js';
import type { GithubNotices } from './github-notices.js';
import type { GithubReader } from './github-reader.js';
import type { IssueRecords } from './issue-records.js';
import type { IssueTasks } from './issue-tasks.js';

type TextAnswer = GithubReads['text']['answer'];

export interface IssueMemory {
  records: Map<number, IssueRecord>;
  texts: Map<string, TextAnswer>;
}

export interface IssuePollParts {
  github: GithubReader;
  records: IssueRecords;
  tasks: IssueTasks;
  notices: GithubNotices;
  isMerged: (subject: string) => Promise<boolean>;
}

/** A poll compares every labelled issue with its record, so it also catches up after downtime. */
export class IssuePoll {
  private repository = '';
  private readonly left = new Map<number, ListedIssue>();
  private readonly texts: IssueMemory['texts'] = new Map();

  constructor(
    private readonly parts: IssuePollParts,
    private readonly memory: IssueMemory,
    private readonly config: Config,
    private readonly label: string,
  ) {}

  async run(): Promise<void> {
    const { repository, issues } = await this.parts.github.read('issues', { label: this.label }, this.config);
    this.repository = repository;
    for (const issue of issues) this.left.set(issue.number, issue);
    for (const record of this.memory.records.values()) {
      if (record.isWanted && record.repository === repository && !this.left.has(record.number))
        await this.unlessRefused(record.number, () => this.withdraw(record));
    }
    for (const { number } of issues) await this.visit(number);
    this.memory.texts = this.texts;
  }

  private async withdraw(record: IssueRecord): Promise<void> {
    const { github, tasks, records, isMerged } = this.parts;
    const { number, label } = record;
    const { reason } = await github.read('absence', { number, label }, this.config);
    if (reason === undefined) return;
    // GitHub closes an issue when its pull request is merged.
    if (await isMerged(taskOfIssue(number))) return;
    const { status = 'cancelled' } = (await tasks.find(number))?.task ?? {};
    if (!FINISHED.includes(status))
      await tasks.move(number, { verb: 'cancel', reason: `issue #${number} ${reason}` });
    await records.save(this.memory.records, { ...record, isWanted: false });
  }

  private async visit(number: number): Promise<void> {
    const listed = this.left.get(number);
    this.left.delete(number);
    if (listed) await this.unlessRefused(number, () => this.take(listed));
  }

  private async take(listed: ListedIssue): Promise<void> {
    const { tasks, records, notices } = this.parts;
    const { repository, label, memory } = this;
    const { number, url } = listed;
    const subject = taskOfIssue(number);
    const entry = await tasks.find(number);
    const stored = memory.records.get(number);
    const before = stored?.repository === repository ? stored : undefined;
    if (entry && !before && issueUrlOf(entry.task) !== url)
      return notices.tell(`Issue ${url} gets no task, since there is another task named ${subject}.`);
    if (entry && !followsIssue(entry, before)) {
      if (entry.task.status === 'done' && before?.isWanted === false)
        await notices.tell(
          `Issue ${url} is open again, but its task is done. "hookline task reopen ${subject}" goes on with it.`,
        );
      return records.save(memory.records, { ...before, repository, number, label, isWanted: true });
    }

    const text = await this.textOf(listed);
    if ('refusal' in text)
      return notices.tell(
        `Hookline does not take the text of issue ${url}: ${text.refusal}. If the text is right, take the label "${label}" off and put it on again.`,
      );
    const issue = { repository, number, label, url, text, ...(await this.blockersOf(listed)) };
    await (entry ? tasks.update(entry, before, issue) : tasks.add(issue));
    await records.save(memory.records, recordOf(issue));
  }

  private async textOf({ number, updatedAt }: ListedIssue): Promise<TextAnswer> {
    const { label, config } = this;
    const key = `${number} ${updatedAt}`;
    const text =
      this.memory.texts.get(key) ?? (await this.parts.github.read('text', { number, label }, config));
    this.texts.set(key, text);
    return text;
  }

  private async blockersOf({
    number,
    hasBlockers,
  }: ListedIssue): Promise<Pick<WantedIssue, 'dependsOn' | 'heldBy'>> {
    const { github, tasks } = this.parts;
    const [dependsOn, heldBy]: [string[], string[]] = [[], []];
    for (const blocker of hasBlockers ? await github.read('blockers', { number }, this.config) : []) {
      // A task can depend only on one that exists.
      if (blocker.number !== undefined) await this.visit(blocker.number);
      const record = this.memory.records.get(blocker.number ?? 0);
      const task =
        record?.repository === this.repository ? (await tasks.find(record.number))?.task : undefined;
      // An issue is closed by its merge a moment before its task is done, so the task is what counts.
      if (task && task.status !== 'cancelled') dependsOn.push(task.id);
      else if (blocker.isOpen) heldBy.push(blocker.url);
    }
    return { dependsOn, heldBy };
  }

  /** A task that cannot be moved right now is left to the next poll. Any other refusal needs a person. */
  private async unlessRefused(number: number, work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      if (!(error instanceof HooklineError) || error.code === 'unavailable') throw error;
      if (!hasCode(error, 'conflict', 'transition-refused'))
        await this.parts.notices.tell(
          `Task ${taskOfIssue(number)} cannot follow issue #${number}: ${error.message}`,
        );
    }
  }
}
