import { Injectable } from '@nestjs/common';
import { HooklineError, streamOfTask, targetOf } from '#contracts';
import { Bus } from '#engine/bus';
import { askService } from '#engine/http';
import type { Caller } from '#engine/http';
import { EventStore } from '#engine/store';
import { CurrentDefinitions } from '#hooks/orchestrator';
import { chainBranchOf, findTask, isTaskFact, subjectOf } from '#tasks';
import type { BoardFact } from '#tasks';
import type { Task } from '#tasks/api';
import { Boards, RemoteWork, TaskLocator } from '#tasks/orchestrator';
import type { DiffQuery } from '../api/routes.js';
import type { TaskDiff } from '../api/views.js';
import { DIFF_PATTERN } from '../questions.js';
import type { DiffAnswer, DiffRequest } from '../questions.js';

const PATIENCE_MS = 30_000;

@Injectable()
export class TaskDiffs {
  constructor(
    private readonly store: EventStore,
    private readonly bus: Bus,
    private readonly boards: Boards,
    private readonly locator: TaskLocator,
    private readonly definitions: CurrentDefinitions,
    private readonly remote: RemoteWork,
  ) {}

  async read<Content>(
    caller: Caller,
    name: string,
    { commit, since, after, stat, path }: DiffQuery,
    isList = false,
  ): Promise<Content & Pick<TaskDiff, 'subject' | 'commitHash' | 'next'>> {
    const { board } = await this.boards.read(await this.locator.streamOf(name, caller));
    const { task } = findTask(board, name);
    const subject = subjectOf(task);
    const { commitHash, approvedCommit, isJoined, joinedAs } =
      commit === undefined ? task : await this.asOf(subject, commit);
    const earlier = since === undefined ? undefined : await this.asOf(subject, since);
    const { landing, secrets, sandbox, inheritEnv } = (await this.definitions.read()).config;
    const request: DiffRequest = {
      ...{ subject, isList, stat, path, secrets, sandbox, inheritEnv, offset: Number(after ?? 0) },
      target: chainBranchOf(board)?.name ?? (landing && targetOf(board.chain, landing)),
      submitted: approvedCommit ?? commitHash,
      landed: approvedCommit || isJoined ? (joinedAs?.at(-1) ?? commitHash) : undefined,
      since: earlier?.approvedCommit ?? earlier?.commitHash,
    };
    if (request.submitted === undefined) await this.remote.handOver(subject, 'look');
    const answer = await askService<DiffAnswer>(this.bus, DIFF_PATTERN, request, PATIENCE_MS);
    if ('refusal' in answer) throw new HooklineError('not-found', answer.refusal);
    return { subject, commitHash, ...(answer as Content), next: answer.next?.toString() ?? null };
  }

  /** The task as it last stood with a commit. No other commit of the repository can be read this way. */
  private async asOf(subject: string, commit: string): Promise<Task> {
    const events = await this.store.readSubject<BoardFact>(streamOfTask(subject), subject);
    const task = events
      .filter(isTaskFact)
      .map(({ data }) => data.task)
      .findLast(({ commitHash, approvedCommit }) =>
        [commitHash, approvedCommit].some((each) => each?.startsWith(commit.toLowerCase())),
      );
    if (!task) throw new HooklineError('not-found', `task ${subject} has submitted no commit ${commit}`);
    return task;
  }
}
