import { Injectable } from '@nestjs/common';
import { boardStream, HooklineError, streamName, streamOfTask, taskSubject } from '#contracts';
import { scopedId } from '#engine/http';
import type { Caller } from '#engine/http';
import { EventStore } from '#engine/store';
import { Boards } from './boards.js';

@Injectable()
export class TaskLocator {
  constructor(
    private readonly store: EventStore,
    private readonly boards: Boards,
  ) {}

  /** A bare id means, in this order: the one in the caller's own chain, the one in no chain, the only one. */
  async streamOf(name: string, caller: Caller): Promise<string> {
    const ownChain = scopedId(caller, 'chainId');
    if (name === 'next' && ownChain !== undefined) return streamName('chain', ownChain);
    // No task is ever removed, so a first choice that the cache has needs no search.
    const firstChoice = boardStream(name, ownChain);
    if (this.boards.cached(firstChoice).board.tasks.has(name)) return firstChoice;

    const subjects = name.includes('/') ? [name] : await this.subjectsWithId(name);
    const preferred = [taskSubject(name, ownChain), name].find((subject) => subjects.includes(subject));
    const [subject, ...others] = preferred === undefined ? subjects : [preferred];

    if (subject === undefined)
      throw new HooklineError('not-found', `there is no task ${name}; "hookline task list" shows them`);
    if (others.length > 0) {
      throw new HooklineError(
        'ambiguous-id',
        `several chains have a task ${name}; name one of: ${subjects.join(', ')}`,
        { candidates: subjects },
      );
    }
    return streamOfTask(subject);
  }

  private async subjectsWithId(taskId: string): Promise<string[]> {
    const { database } = this.store;
    const rows = await database.rows<{ subject: string }>(
      `select subject from ${database.schema}.events
       where type = 'task:created' and stream is not null and split_part(subject, '/', -1) = $1`,
      [taskId],
    );
    return rows.map(({ subject }) => subject).sort();
  }
}
