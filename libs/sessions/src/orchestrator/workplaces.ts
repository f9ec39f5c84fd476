import { Injectable } from '@nestjs/common';
import { isUnfinished, streamName } from '#contracts';
import { EventStore } from '#engine/store';
import { isChainComplete, taskOn } from '#tasks';
import { Boards } from '#tasks/orchestrator';
import type { SessionFact } from '../session-facts.js';
import { foldSession } from '../session.js';
import { parseWorkplace, workplaceOf } from '../workplace.js';
import type { Workplace } from '../workplace.js';
import { openSessionStarts, sessionEventsAbout } from './session-lookups.js';
import { WorkflowPlaces } from './workflow-places.js';

@Injectable()
export class Workplaces {
  constructor(
    private readonly store: EventStore,
    private readonly boards: Boards,
    private readonly workflows: WorkflowPlaces,
  ) {}

  async ofRole(role: string): Promise<Map<Workplace, string>> {
    const targets = new Map<Workplace, string>();
    for (const start of await openSessionStarts(this.store)) {
      const { sessionId, call, forGuard } = start.data;
      if (start.data.role === role && !call && !forGuard) targets.set(workplaceOf(start), sessionId);
    }
    for (const key of await this.workflows.open()) {
      const place: Workplace = `workflow:${key}`;
      if (await this.uses(place, role)) targets.set(place, `${place}/${role}`);
    }
    return targets;
  }

  async uses(place: Workplace, role: string): Promise<boolean> {
    const { kind, id } = parseWorkplace(place);
    if (kind === 'workflow' && (await this.workflows.spawns(id, role))) return true;
    return (await sessionEventsAbout(this.store, id)).some(
      (event) => event.type === 'session:created' && event.data.role === role && workplaceOf(event) === place,
    );
  }

  async endOf(place: Workplace): Promise<string | undefined> {
    const { kind, id } = parseWorkplace(place);
    switch (kind) {
      case 'workflow':
        return this.workflows.endOf(id);
      case 'chain': {
        const { chain } = (await this.boards.read(streamName('chain', id))).board;
        return isChainComplete(chain) || chain?.status === 'cancelled' ? chain?.status : undefined;
      }
      case 'task': {
        const status = taskOn((await this.boards.ofTask(id)).board, id)?.status;
        return status === 'done' || status === 'cancelled' ? status : undefined;
      }
      case 'session': {
        const history = await this.store.readStreams<SessionFact>(streamName('session', id));
        const status = foldSession(history)?.session.status;
        return status && isUnfinished(status) ? undefined : status;
      }
    }
  }
}
