import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import { FINISHED, HooklineError, idFromText, streamOfTask, taskSubject, withFreeId } from '#contracts';
import type { GuardFailure } from '#engine';
import type { Receipt } from '#engine/api';
import type { Caller } from '#engine/http';
import { CurrentDefinitions } from '#hooks/orchestrator';
import { findTask, requireTaskVersion, subjectOf } from '#tasks';
import type { TaskTransition } from '#tasks';
import type { Task } from '#tasks/api';
import { Boards, CurrentPlan, TaskCreator, TaskLocator, Transitions } from '#tasks/orchestrator';
import type { Revert } from '../api/views.js';
import { isRevertOf, revertOf } from '../reverts.js';
import { TargetAudit } from './target-audit.js';

type Request = { reason?: string; ifVersion?: number };

/** Enough for a made-up chain's id and a made-up task's, so that the revert's id still names the task. */
const ID_WORDS = 16;

@Injectable()
export class TaskReverts {
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly boards: Boards,
    private readonly plan: CurrentPlan,
    private readonly locator: TaskLocator,
    private readonly creator: TaskCreator,
    private readonly transitions: Transitions,
    private readonly definitions: CurrentDefinitions,
    private readonly audit: TargetAudit,
  ) {}

  /** Asking again goes on with the revert that is under way, so the request needs no idempotency key. */
  async request(
    given: Caller,
    name: string,
    { reason, ifVersion }: Request,
  ): Promise<Revert & { events: Receipt[] }> {
    const caller = { ...given, commandId: undefined };
    await this.audit.catchUp();
    const { board } = await this.boards.read(await this.locator.streamOf(name, caller));
    requireTaskVersion(board, name, ifVersion);
    const { task } = findTask(board, name);
    const subject = await this.inTurn(() => this.findOrAdd(caller, task, reason));
    const events = await this.queue(caller, subject);
    const { task: revert } = findTask((await this.boards.ofTask(subject)).board, subject);
    const dependents = (await this.plan.read())
      .dependentsOf(subjectOf(task))
      .map(({ subject: each, title, status }) => ({ subject: each, title, status }));
    return { subject: subjectOf(task), revert, dependents, events };
  }

  private async findOrAdd(caller: Caller, task: Task, reason?: string): Promise<string> {
    const revert = revertOf(task, reason);
    const { landing } = (await this.definitions.read()).config;
    if (!landing)
      throw new HooklineError(
        'transition-refused',
        `cannot revert task ${subjectOf(task)}: "landing" is not set`,
      );
    const { tasks } = await this.plan.read();
    const open = [...tasks.values()].find(
      (each) => !FINISHED.includes(each.status) && isRevertOf(each, task),
    );
    if (open) return open.subject;

    const { target: branch = landing.into } = task;
    return withFreeId(idFromText(`revert ${subjectOf(task)}`, 'revert', ID_WORDS), async (id) => {
      // Only a chain can name another target.
      const chainId = branch === landing.into ? undefined : id;
      if (chainId) await this.creator.chain(caller, { id, metadata: { branch } });
      await this.creator.task(caller, { ...revert, id, chainId });
      return taskSubject(id, chainId);
    });
  }

  /** The approval makes the revert's commit. If git cannot, an agent does. */
  private async queue(caller: Caller, subject: string): Promise<Receipt[]> {
    const move = async (verb: TaskTransition['verb'], reason?: string): Promise<Receipt[]> => {
      const { receipts } = await this.transitions.make(caller, {
        stream: streamOfTask(subject),
        move: (board) => {
          const { task, isCommitted } = findTask(board, subject);
          return task.status === 'in-review' && !isCommitted
            ? { of: 'task', subject, verb, reason }
            : undefined;
        },
      });
      return receipts;
    };
    try {
      return await move('approve');
    } catch (error) {
      const [failure] =
        error instanceof HooklineError ? ((error.details.guards ?? []) as GuardFailure[]) : [];
      if (failure?.hookName === 'landing.revert') return move('reject', failure.error);
      throw error;
    }
  }
}
