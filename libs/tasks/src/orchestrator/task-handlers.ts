import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import { hasCode, HooklineError, idFromText, parseTaskName, taskSubject, withFreeId } from '#contracts';
import type { Committed } from '#engine/api';
import { CommandRunner } from '#engine/commands';
import type { Decided } from '#engine/commands';
import { containing, pageOfStates, ReadModels } from '#engine/http';
import type { Caller, Handlers, Input } from '#engine/http';
import { refuseUnlessPerson, requireAddedBy, transitionByAgent } from '../agent-rights.js';
import { requireTaskVersion } from '../allowed.js';
import type { TASK_ROUTES } from '../api/routes.js';
import type { Task } from '../api/views.js';
import { BOARD } from '../board-decider.js';
import { findTask, isTaskFact, subjectOf } from '../board.js';
import type { BoardFact, TaskTransition } from '../board.js';
import { withComments } from '../comments.js';
import { TASKS } from '../event-store/read-models.js';
import { taskTransition } from '../guards.js';
import { AgentMessages } from './agent-messages.js';
import { Boards } from './boards.js';
import { callingAgent } from './calling-agent.js';
import { Dependencies } from './dependencies.js';
import { PlanDrafts } from './plan-drafts.js';
import { RemoteWork } from './remote-work.js';
import { TaskCreator } from './task-creator.js';
import { TaskLocator } from './task-locator.js';
import { Transitions } from './transitions.js';

type TaskInput<Name extends keyof typeof TASK_ROUTES> = Input<typeof TASK_ROUTES, Name>;

@Injectable()
export class TaskHandlers {
  /** Edits take turns, so that two of them on different boards cannot each close half of a cycle. */
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly models: ReadModels,
    private readonly boards: Boards,
    private readonly runner: CommandRunner,
    private readonly creator: TaskCreator,
    private readonly transitions: Transitions,
    private readonly locator: TaskLocator,
    private readonly dependencies: Dependencies,
    private readonly messages: AgentMessages,
    private readonly drafts: PlanDrafts,
    private readonly remote: RemoteWork,
  ) {}

  readonly routes: Handlers<typeof TASK_ROUTES> = {
    'POST /v1/tasks': async ({ caller, body }) =>
      changedTask(await this.add(caller, await this.drafts.placed(caller, body))) as Committed<Task>,

    'POST /v1/tasks/import': async ({ caller, body }) =>
      changedTask(await this.creator.task(caller, body, true)) as Committed<Task>,

    'GET /v1/tasks': async ({ query }) => {
      await this.models.catchUp();
      const { chain, status, search } = query;
      const matches =
        search === undefined ? [{}] : [{ key: containing(search) }, { title: containing(search) }];
      const filters = matches.map((match) => ({ chain_id: chain, status, ...match }));
      return pageOfStates(await this.models.page(TASKS, query, ...filters));
    },

    'PATCH /v1/tasks/:id': (input) => this.edit(input.id, input),
    'PATCH /v1/tasks/:chain/:id': (input) => this.edit(taskSubject(input.id, input.chain), input),
    'POST /v1/tasks/:id/:verb': (input) => this.transition(input.id, input),
    'POST /v1/tasks/:chain/:id/:verb': (input) => this.transition(taskSubject(input.id, input.chain), input),
  };

  private async add(
    caller: Caller,
    { id, ...task }: TaskInput<'POST /v1/tasks'>['body'],
  ): Promise<Decided<BoardFact>> {
    if (id !== undefined) return this.creator.task(caller, { ...task, id });
    const { title } = task;
    if (title === undefined) throw new HooklineError('invalid-request', 'give the task an id or a title');
    return withFreeId(idFromText(title, 'task'), (free) => this.creator.task(caller, { ...task, id: free }));
  }

  private async edit(
    name: string,
    { caller, body }: TaskInput<'PATCH /v1/tasks/:id'>,
  ): Promise<Committed<Task>> {
    const { ifVersion, ...edit } = body;
    const stream = await this.locator.streamOf(name, caller);
    const { receipts } = await this.inTurn(() =>
      this.runner.run(BOARD, caller, {
        stream,
        gather: async ({ board }) => {
          requireTaskVersion(board, name, ifVersion);
          const subject = subjectOf(findTask(board, name).task);
          const agent = callingAgent(caller);
          if (agent) requireAddedBy(board, subject, agent, 'edit');
          const dependsOn =
            edit.dependsOn && (await this.dependencies.resolve(board, subject, edit.dependsOn));
          return { do: 'edit', subject, edit: { ...edit, dependsOn } };
        },
      }),
    );
    return { ...findTask((await this.boards.read(stream)).board, name).task, events: receipts };
  }

  private async transition(
    name: string,
    { caller, verb, body }: TaskInput<'POST /v1/tasks/:id/:verb'>,
  ): Promise<Committed<Partial<Task>>> {
    const { ifVersion, asAgent, comments, ...given } = body;
    const details: Partial<TaskTransition> = { ...given, reason: withComments(given.reason, comments) };
    if (comments?.length && verb !== 'reject')
      throw new HooklineError('invalid-request', 'only "reject" takes comments');
    if (details.commit !== undefined && verb !== 'approve')
      throw new HooklineError('invalid-request', 'only "approve" takes a commit');
    if (details.noChanges && verb !== 'submit')
      throw new HooklineError('invalid-request', 'only "submit" takes noChanges');
    if (details.message !== undefined && verb !== 'submit')
      throw new HooklineError('invalid-request', 'only "submit" takes a message');
    if (verb === 'submit') await this.handOver(name, caller, 'submit');
    if (verb === 'take' && !caller.scope && (await this.handOver(name, caller, 'look')))
      details.isElsewhere = true;
    const deciding = this.transitions.make(caller, {
      stream: () => this.locator.streamOf(name, caller),
      asAgent,
      move: async (board) => {
        const others =
          parseTaskName(name).taskId === 'next'
            ? await this.dependencies.statusesOnOtherBoards(board)
            : undefined;
        const move = taskTransition(board, name, verb, details.reason, others);
        if (!move) return undefined;
        requireTaskVersion(board, move.subject, ifVersion);
        if (caller.scope ?? asAgent) refuseUnlessPerson(board, move);
        if (verb === 'start' || verb === 'take') await this.drafts.refuseStart(caller, board);
        const agent = callingAgent(caller);
        return agent ? transitionByAgent(board, { ...move, ...details }, agent) : { ...move, ...details };
      },
    });
    return changedTask(await (verb === 'submit' ? this.withUnreadMessages(caller, deciding) : deciding));
  }

  private async handOver(name: string, caller: Caller, purpose: 'submit' | 'look'): Promise<boolean> {
    const { board } = await this.boards.read(await this.locator.streamOf(name, caller));
    const task = board.tasks.get(parseTaskName(name).taskId)?.task;
    return task !== undefined && this.remote.handOver(subjectOf(task), purpose);
  }

  /** An agent whose CLI runs no hooks gets its messages with the refusal of its submit. */
  private async withUnreadMessages<Answer>(caller: Caller, submitting: Promise<Answer>): Promise<Answer> {
    try {
      return await submitting;
    } catch (error) {
      const text = hasCode(error, 'transition-refused') && (await this.messages.takeAsText(caller));
      if (text && error instanceof Error) error.message += `\n\n${text}`;
      throw error;
    }
  }
}

function changedTask({ events, receipts }: Decided<BoardFact>): Committed<Partial<Task>> {
  const task = events.find(isTaskFact)?.data.task;
  return { ...task, events: receipts };
}
