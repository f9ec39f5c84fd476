import { In, Not } from 'typeorm';
import { Injectable } from '@nestjs/common';
import { DEFINITIONS_STREAM, FINISHED, streamName, streamOfTask } from '#contracts';
import type { Committed } from '#engine/api';
import { CommandRunner } from '#engine/commands';
import { ReadModels } from '#engine/http';
import type { Caller, Handlers } from '#engine/http';
import { DEFINITIONS } from '#hooks';
import type { PLAN_ROUTES } from '../api/plan-routes.js';
import { findChain, tasksOf } from '../board.js';
import type { Board } from '../board.js';
import { CHAINS, TASKS } from '../event-store/read-models.js';
import { planGraph } from '../graph.js';
import { Boards } from './boards.js';

const MAX_TASKS = 200;

@Injectable()
export class PlanHandlers {
  constructor(
    private readonly models: ReadModels,
    private readonly boards: Boards,
    private readonly runner: CommandRunner,
  ) {}

  readonly routes: Handlers<typeof PLAN_ROUTES> = {
    'POST /v1/pause': ({ caller }) => this.setPaused(caller, true),

    'POST /v1/resume': ({ caller }) => this.setPaused(caller, false),

    'GET /v1/plan': async ({ query: { chain, workflow } }) => {
      const streams = new Set(
        chain === undefined ? await this.streamsOf(workflow) : [streamName('chain', chain)],
      );
      const boards = await this.read(streams);
      if (chain !== undefined) findChain(boards[0] as Board, chain);
      const followed = boards.flatMap((board) => [
        ...(board.chain?.dependsOn ?? []).map((id) => streamName('chain', id)),
        ...tasksOf(board).flatMap(({ dependsOn = [] }) => dependsOn.map(streamOfTask)),
      ]);
      return planGraph(
        boards,
        await this.read(new Set(followed.filter((each) => !streams.has(each)))),
        MAX_TASKS,
      );
    },
  };

  private async setPaused(caller: Caller, paused: boolean): Promise<Committed<{ paused: boolean }>> {
    const { receipts } = await this.runner.run(DEFINITIONS, caller, {
      stream: DEFINITIONS_STREAM,
      gather: () => ({ do: paused ? 'pause' : 'resume' }),
    });
    return { paused, events: receipts };
  }

  private async streamsOf(workflow: string | undefined): Promise<string[]> {
    await this.models.catchUp();
    if (workflow === undefined) return this.unfinishedStreams();
    const rows = await this.models
      .of(CHAINS)
      .find({ where: { workflow_id: workflow }, order: { position: 'ASC' } });
    return rows.map(({ key }) => streamName('chain', key));
  }

  /** The streams of the oldest unfinished tasks. One more than the limit is enough to know that there are more. */
  private async unfinishedStreams(): Promise<string[]> {
    const rows = await this.models.of(TASKS).find({
      select: { key: true, position: true },
      where: { status: Not(In(FINISHED)) },
      order: { position: 'ASC' },
      take: MAX_TASKS + 1,
    });
    return rows.map(({ key }) => streamOfTask(key));
  }

  private read(streams: Set<string>): Promise<Board[]> {
    return Promise.all([...streams].map(async (stream) => (await this.boards.read(stream)).board));
  }
}
