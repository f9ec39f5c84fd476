import { Injectable } from '@nestjs/common';
import { streamOfTask } from '#contracts';
import { CommandRunner } from '#engine/commands';
import { BOARD, findTask } from '#tasks';
import type { TaskEntry, TaskTransition } from '#tasks';
import { Boards, Dependencies, TaskCreator, Transitions } from '#tasks/orchestrator';
import { changesFromIssue, followsIssue, newTaskOf, taskOfIssue } from '../issues.js';
import type { IssueRecord, WantedIssue } from '../issues.js';
import { AS_GITHUB } from './github-notices.js';

/** Each method may be repeated after a crash, and then finds its work done. */
@Injectable()
export class IssueTasks {
  constructor(
    private readonly boards: Boards,
    private readonly runner: CommandRunner,
    private readonly creator: TaskCreator,
    private readonly dependencies: Dependencies,
    private readonly transitions: Transitions,
  ) {}

  async find(number: number): Promise<TaskEntry | undefined> {
    const subject = taskOfIssue(number);
    return (await this.boards.ofTask(subject)).board.tasks.get(subject);
  }

  async add(issue: WantedIssue): Promise<void> {
    await this.creator.task(AS_GITHUB, newTaskOf(issue));
  }

  async update({ task }: TaskEntry, before: IssueRecord | undefined, issue: WantedIssue): Promise<void> {
    const { edit, moves } = changesFromIssue(task, before, issue);
    await this.runner.run(BOARD, AS_GITHUB, {
      stream: streamOfTask(task.id),
      gather: async ({ board }) => {
        // The task may have started while GitHub was being read.
        if (!followsIssue(findTask(board, task.id), before)) return undefined;
        const dependsOn = edit.dependsOn && (await this.dependencies.resolve(board, task.id, edit.dependsOn));
        return { do: 'edit', subject: task.id, edit: { ...edit, dependsOn } };
      },
    });
    for (const move of moves) await this.move(issue.number, move);
  }

  async move(number: number, move: Pick<TaskTransition, 'verb' | 'reason'>): Promise<void> {
    const subject = taskOfIssue(number);
    await this.transitions.request(
      AS_GITHUB,
      { stream: streamOfTask(subject), move: () => ({ of: 'task', subject, ...move }) },
      true,
    );
  }
}
