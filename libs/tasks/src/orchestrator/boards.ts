import { Injectable } from '@nestjs/common';
import { streamName, streamOfTask } from '#contracts';
import { Snapshots } from '#engine/commands';
import { BOARD } from '../board-decider.js';
import type { BoardState } from '../board-decider.js';
import { isChainComplete } from '../board.js';
import type { Board } from '../board.js';

/** Reads boards from their streams, which unlike the read models are never behind. */
@Injectable()
export class Boards {
  constructor(private readonly snapshots: Snapshots) {}

  async read(stream: string): Promise<BoardState> {
    return (await this.snapshots.read(BOARD, stream)).state;
  }

  ofTask(subject: string): Promise<BoardState> {
    return this.read(streamOfTask(subject));
  }

  cached(stream: string): BoardState {
    return this.snapshots.cached(BOARD, stream).state;
  }

  async chains(ids: string[]): Promise<Map<string, Board>> {
    const states = await Promise.all(ids.map((id) => this.read(streamName('chain', id))));
    return new Map(states.flatMap(({ board }) => (board.chain ? [[board.chain.id, board]] : [])));
  }

  async waitsFor({ chain, started }: Board): Promise<string[]> {
    const dependsOn = started ? [] : (chain?.dependsOn ?? []);
    const boards = await this.chains(dependsOn);
    return dependsOn.filter((id) => !isChainComplete(boards.get(id)?.chain));
  }
}
