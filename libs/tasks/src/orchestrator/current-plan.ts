import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import { TASK_EVENT_TYPES } from '#contracts';
import { EventStore } from '#engine/store';
import type { TaskData, TaskFact } from '../board.js';
import { PlanIndex } from '../plan-index.js';

/** Built from events and not from the read models, since decisions rest on the index. */
@Injectable()
export class CurrentPlan {
  private index = new PlanIndex();
  private position = 0;
  private readonly inTurn = pLimit(1);
  /** The read that has not begun yet, which callers share. */
  private queued?: Promise<PlanIndex>;

  constructor(private readonly store: EventStore) {}

  /** The index is up to date but goes on changing, so take what you need before the next `await`. */
  read(): Promise<PlanIndex> {
    return (this.queued ??= this.inTurn(() => {
      this.queued = undefined;
      return this.catchUp();
    }));
  }

  private async catchUp(): Promise<PlanIndex> {
    const through = await this.store.head();
    // A database that has failed over to a replica may have lost events.
    if (this.position === 0 || through < this.position) {
      const latest = await this.store.readLatestOfSubjects<TaskFact>(TASK_EVENT_TYPES, through);
      this.index = new PlanIndex();
      for (const { data } of latest) this.index.apply(data);
    } else if (through > this.position) {
      const news = { after: this.position, through, type: 'task:*', decided: true };
      for await (const events of this.store.pages(news))
        for (const { data } of events) this.index.apply(data as TaskData);
    }
    this.position = through;
    return this.index;
  }
}
