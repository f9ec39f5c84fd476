import { Injectable } from '@nestjs/common';
import { startingPoint } from '#checkouts';
import { HooklineError, streamOfTask } from '#contracts';
import { Bus } from '#engine/bus';
import { askService } from '#engine/http';
import type { Handlers } from '#engine/http';
import { CurrentDefinitions } from '#hooks/orchestrator';
import { chainBranchOf } from '#tasks';
import { Boards } from '#tasks/orchestrator';
import type { REMOTE_ROUTES } from '../api/routes.js';
import { DESCRIBE_PATTERN, RECEIVE_PATTERN, SHARE_PATTERN } from '../protocol.js';
import type { DescribeRequest, OrRefusal, ReceiveRequest, ShareRequest } from '../protocol.js';
import { Leases } from './leases.js';

const PATIENCE_MS = 60_000;

@Injectable()
export class RemoteHandlers {
  constructor(
    private readonly bus: Bus,
    private readonly boards: Boards,
    private readonly definitions: CurrentDefinitions,
    private readonly leases: Leases,
  ) {}

  readonly routes: Handlers<typeof REMOTE_ROUTES> = {
    'GET /v1/repository': async () => {
      const { copy, send = [] } = (await this.definitions.read()).config.worktree;
      return this.ask(DESCRIBE_PATTERN, { copy, send } satisfies DescribeRequest);
    },

    'POST /v1/repository/checkouts': async ({ body }) => {
      const { task } = await this.leases.require(body.lease);
      const { worktree, sandbox, inheritEnv } = (await this.definitions.read()).config;
      const { board } = await this.boards.read(streamOfTask(task));
      const chain = board.chain && { ...board.chain, collected: chainBranchOf(board) };
      const point = startingPoint(chain, worktree.base);
      return this.ask(SHARE_PATTERN, { task, point, sandbox, inheritEnv } satisfies ShareRequest);
    },

    'POST /v1/repository/handovers': async ({ body: { lease, ...handover } }) => {
      const { sandbox, inheritEnv } = (await this.definitions.read()).config;
      const held = await this.leases.require(lease);
      return this.ask(RECEIVE_PATTERN, {
        ...handover,
        ...held,
        sandbox,
        inheritEnv,
      } satisfies ReceiveRequest);
    },
  };

  private async ask<Answer extends object>(pattern: string, request: object): Promise<Answer> {
    const answer = await askService<OrRefusal<Answer>>(this.bus, pattern, request, PATIENCE_MS);
    if ('refusal' in answer) throw new HooklineError(answer.code ?? 'conflict', answer.refusal);
    return answer;
  }
}
