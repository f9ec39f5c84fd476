import { Injectable } from '@nestjs/common';
import { streamOfTask } from '#contracts';
import { findTask } from '../../../tasks/src/board.js';
import type { TaskEntry, TaskTransition } from '../../../tasks/src/board.js';
import { BoardDecisions } from '../../../tasks/src/orchestrator/board-decisions.js';
import { Boards } from '../../../tasks/src/orchestrator/boards.js';
import { Dependencies } from '../../../tasks/src/orchestrator/dependencies.js';
import { TaskCreator } from '../../../tasks/src/orchestrator/task-creator.js';
import { Transitions } from '../../../tasks/src/orchestrator/transitions.js';
import { editTask } from '../../../tasks/src/task-changes.js';
import { changesFromIssue, followsIssue, newTaskOf, taskOfIssue } from '../issues.js';
import type { IssueRecord, WantedIssue } from '../issues.js';
import { AS_GITHUB } from './github-notices.js';

/** Adds, changes and moves the tasks of issues. A repeat after a crash finds its work done. */
@Injectable()
export class IssueTasks {
  constructor(
    private readonly boards: Boards,
    private readonly decisions: BoardDecisions,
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
    await this.decisions.make(AS_GITHUB, {
      stream: () => streamOfTask(task.id),
      decide: async ({ board }, now) => {
        // It may have started while GitHub was being read.
        if (!followsIssue(findTask(board, task.id), before)) return [];
        const dependsOn = edit.dependsOn && (await this.dependencies.resolve(board, task.id, edit.dependsOn));
        return editTask(board, task.id, { ...edit, dependsOn }, now);
      },
    });
    for (const move of moves) await this.move(issue.number, move);
  }

  async move(number: number, move: Pick<TaskTransition, 'verb' | 'reason'>): Promise<void> {
    const subject = taskOfIssue(number);
    await this.transitions.request(
      AS_GITHUB,
      { stream: () => streamOfTask(subject), move: () => ({ of: 'task', subject, ...move }) },
      true,
    );
  }
}
