import { Injectable } from '@nestjs/common';
import { ATTENTION_STREAM, costOf, HooklineError, taskSubject } from '#contracts';
import { recorder } from '#engine';
import { CommandRunner } from '#engine/commands';
import { uniqueIdAmong, withCommandsOpenTo } from '#engine/http';
import type { Caller, Handlers } from '#engine/http';
import { withRefusedCalls } from '#sessions';
import { allowedForTask, findTask, predecessorOf, subjectOf } from '#tasks';
import { TASK_ROUTES } from '#tasks/api';
import {
  actionsByPoint,
  Boards,
  ChainWorkflows,
  Dependencies,
  guardingOf,
  TaskLocator,
} from '#tasks/orchestrator';
import type { ATTENTION_ROUTES } from '../api/routes.js';
import type { AttentionItem, TaskDetail } from '../api/views.js';
import { dismiss } from '../attention-log.js';
import type { AttentionFact } from '../attention-log.js';
import { ActivityReader } from './activity.js';
import { AttentionList } from './attention-list.js';
import { Reports } from './reports.js';
import { StatusReader } from './status.js';
import { TaskWaits } from './task-waits.js';
import type { TaskState } from './task-waits.js';

@Injectable()
export class AttentionHandlers {
  constructor(
    private readonly list: AttentionList,
    private readonly runner: CommandRunner,
    private readonly status: StatusReader,
    private readonly reports: Reports,
    private readonly boards: Boards,
    private readonly locator: TaskLocator,
    private readonly waits: TaskWaits,
    private readonly dependencies: Dependencies,
    private readonly workflows: ChainWorkflows,
    private readonly activity: ActivityReader,
  ) {}

  readonly routes: Handlers<typeof ATTENTION_ROUTES> = {
    'GET /v1/status': () => this.status.read(),

    'GET /v1/activity': () => this.activity.read(),

    'GET /v1/report': ({ query }) => this.reports.since(query.since),

    'GET /v1/attention': async () => ({ items: (await this.list.survey()).items }),

    'POST /v1/attention/:id/dismiss': async ({ caller, id }) => {
      const { events, receipts } = await this.runner.run(recorder<AttentionFact>(), caller, {
        stream: ATTENTION_STREAM,
        gather: async () => dismiss(await this.find(id)),
      });
      return { ...(events[0] as AttentionFact).data, events: receipts };
    },

    'GET /v1/tasks/:id': ({ caller, id }) => this.task(caller, id),

    'GET /v1/tasks/:chain/:id': ({ caller, chain, id }) => this.task(caller, taskSubject(id, chain)),
  };

  private async find(written: string): Promise<AttentionItem> {
    const items = (await this.list.survey()).items.filter(({ id }) => id.startsWith(written.toLowerCase()));
    const id = uniqueIdAmong(
      written,
      'item',
      items.map((item) => item.id),
    );
    const item = items.find((each) => each.id === id);
    if (item) return item;
    throw new HooklineError(
      'not-found',
      `no item ${written} needs attention; "hookline attention list" shows those that do`,
    );
  }

  /** One task is read from its stream, which is never behind. */
  private async task(caller: Caller, name: string): Promise<TaskDetail> {
    const found = await this.boards.read(await this.locator.streamOf(name, caller));
    const subject = subjectOf(findTask(found.board, name).task);
    const [{ board, requests, sessions, waitingFor }] = (await this.waits.read([subject])) as [TaskState];
    const { task, hooks, version } = findTask(board, subject);
    const start =
      task.status === 'todo' ? await this.dependencies.startContext(board, task) : { waitsFor: [] };
    const { usd, atLeast } = costOf(sessions);
    const workflowId = board.chain?.workflowId;
    const lastPlace = sessions.findLast(({ output }) => output?.worktree)?.output?.worktree;
    const detail = {
      ...task,
      request: workflowId && (await this.workflows.requestOf(workflowId)),
      version,
      follows: predecessorOf(board, task)?.subject,
      findings: withRefusedCalls(task.findings, sessions),
      allowed: allowedForTask(board, subject, start),
      hooks: actionsByPoint('task', hooks),
      guarding: guardingOf(requests.get(subject)),
      folder: waitingFor && (task.taken?.folder ?? (lastPlace as string | undefined)),
      waitingFor,
      sessions: sessions.map(({ prompt: _, context: __, ...session }) => session),
      cost: usd,
      costIsPartial: atLeast,
    };
    return withCommandsOpenTo(caller, detail, () => TASK_ROUTES['POST /v1/tasks/:id/:verb']);
  }
}
