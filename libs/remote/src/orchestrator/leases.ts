import { Injectable } from '@nestjs/common';
import { HooklineError, streamOfTask } from '#contracts';
import type { AttemptId } from '#contracts';
import { DispatcherClient } from '#engine/bus';
import { NO_DISPATCHER } from '#engine/commands';
import { EventStore, ScopedTokens } from '#engine/store';
import { findTask } from '#tasks';
import { Boards } from '#tasks/orchestrator';
import { LEASE_ENDED } from '../protocol.js';

@Injectable()
export class Leases {
  private tokens?: ScopedTokens;

  constructor(
    private readonly store: EventStore,
    private readonly dispatcher: DispatcherClient,
    private readonly boards: Boards,
  ) {}

  /** The task that a scoped token's attempt holds now, on a remote worker. */
  async require(token: string): Promise<{ task: string; attempt: AttemptId }> {
    this.tokens ??= await ScopedTokens.load(this.store.database);
    const attempt = this.tokens.read(token);
    const answer = attempt ? await this.dispatcher.ask('lease', attempt) : {};
    if (!answer) throw new HooklineError('unavailable', NO_DISPATCHER);
    const { task } = answer;
    if (!attempt || task === undefined) throw new HooklineError('forbidden', LEASE_ENDED);
    if (findTask((await this.boards.read(streamOfTask(task))).board, task).task.taken)
      throw new HooklineError('forbidden', `a person has taken task ${task}`);
    return { task, attempt };
  }
}
