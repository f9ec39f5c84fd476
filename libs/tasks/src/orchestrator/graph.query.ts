import { Query, QueryHandler } from '@nestjs/cqrs';
import type { IQueryHandler } from '@nestjs/cqrs';
import { In, Not } from 'typeorm';
import { FINISHED, streamName, streamOfTask } from '#contracts';
import { READ_MODELS } from '#engine/store';
import { ReadModels } from '../../../engine/src/http/read-models.js';
import type { PlanGraph } from '../api/views.js';
import { findChain, tasksOf } from '../board.js';
import type { Board } from '../board.js';
import { planGraph } from '../graph.js';
import { Boards } from './boards.js';

const MAX_TASKS = 200;

export class GetPlan extends Query<PlanGraph> {
  constructor(readonly chain?: string) {
    super();
  }
}

@QueryHandler(GetPlan)
export class GetPlanHandler implements IQueryHandler<GetPlan> {
  constructor(
    private readonly models: ReadModels,
    private readonly boards: Boards,
  ) {}

  async execute({ chain }: GetPlan): Promise<PlanGraph> {
    const streams = new Set(chain === undefined ? await this.unfinished() : [streamName('chain', chain)]);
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
  }

  /** The streams of the oldest unfinished tasks. One more than the limit is enough to know that there are more. */
  private async unfinished(): Promise<string[]> {
    await this.models.catchUp();
    const rows = await this.models.of(READ_MODELS.tasks).find({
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
