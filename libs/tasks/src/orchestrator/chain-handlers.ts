import { Injectable } from '@nestjs/common';
import { streamName } from '#contracts';
import type { JsonObject } from '#contracts';
import type { Committed } from '#engine/api';
import { pageOfStates, ReadModels, requireEventSize, withCommandsOpenTo } from '#engine/http';
import type { Caller, Handlers } from '#engine/http';
import { allowedForChain, requireChainVersion } from '../allowed.js';
import { CHAIN_ROUTES } from '../api/routes.js';
import type { Chain, ChainDetail } from '../api/views.js';
import { findChain, foldBoard, isChainComplete, isTaskFact, tasksOf } from '../board.js';
import { chainBranchOf } from '../chain-branch.js';
import type { NewChain } from '../chain-decisions.js';
import { CHAINS } from '../event-store/read-models.js';
import { Boards } from './boards.js';
import { Dependencies } from './dependencies.js';
import { actionsByPoint, guardingOf } from './detail-fields.js';
import { PlanDrafts } from './plan-drafts.js';
import { TaskCreator } from './task-creator.js';
import { Transitions } from './transitions.js';

@Injectable()
export class ChainHandlers {
  constructor(
    private readonly models: ReadModels,
    private readonly boards: Boards,
    private readonly creator: TaskCreator,
    private readonly transitions: Transitions,
    private readonly dependencies: Dependencies,
    private readonly drafts: PlanDrafts,
  ) {}

  readonly routes: Handlers<typeof CHAIN_ROUTES> = {
    'POST /v1/chains': ({ caller, body }) => this.add(caller, body),

    'POST /v1/chains/import': ({ caller, body }) => this.add(caller, body, true),

    'POST /v1/chains/:id/tasks/import': async ({ caller, id, body }) => {
      for (const task of body.tasks) requireEventSize(task, `task ${task.id}`);
      findChain((await this.boards.read(streamName('chain', id))).board, id);
      const { events } = await this.creator.importInto(caller, id, body.tasks);
      return { added: events.filter(isTaskFact).map(({ data }) => data.taskId) };
    },

    'GET /v1/chains': async ({ query }) => {
      await this.models.catchUp();
      return pageOfStates(
        await this.models.page(CHAINS, query, {
          workflow_id: query.workflow,
          status: query.status,
        }),
      );
    },

    'GET /v1/chains/:id': async ({ caller, id }) =>
      withCommandsOpenTo(caller, await this.detail(id), () => CHAIN_ROUTES['POST /v1/chains/:id/:verb']),

    'POST /v1/chains/:id/:verb': async ({ caller, id, verb, body: { reason, ifVersion } }) => {
      const { receipts } = await this.transitions.make(caller, {
        stream: streamName('chain', id),
        move: async (board) => {
          requireChainVersion(board, id, ifVersion);
          if (verb === 'start') await this.drafts.refuseStart(caller, board);
          return verb === 'start'
            ? this.transitions.startOfChain(board, id, reason)
            : { of: 'chain', subject: id, verb, reason };
        },
      });
      return { ...(await this.detail(id)), events: receipts };
    },
  };

  private async add(caller: Caller, chain: NewChain<JsonObject>, imported?: true): Promise<Committed<Chain>> {
    const { events, receipts } = await this.creator.chain(caller, chain, imported);
    return { ...(foldBoard(events).chain as Chain), events: receipts };
  }

  private async detail(id: string): Promise<ChainDetail> {
    const { board, requests } = await this.boards.read(streamName('chain', id));
    const [waitsFor, others] = await Promise.all([
      this.boards.waitsFor(board),
      this.dependencies.statusesOnOtherBoards(board),
    ]);
    return {
      ...findChain(board, id),
      version: board.version,
      allowed: allowedForChain(board, id, { waitsFor, others }),
      hooks: actionsByPoint('chain', board.hooks),
      guarding: guardingOf(requests.get(id) ?? [...requests.values()][0]),
      waitsFor,
      tasks: tasksOf(board),
      collected: chainBranchOf(board),
      takesTasks: !isChainComplete(board.chain),
    };
  }
}
