import { Injectable } from '@nestjs/common';
import { EventStore } from '#engine/store';
import { ReadModels } from '../../../engine/src/http/read-models.js';
import { SPENDING_TYPES } from '../../../sessions/src/budget.js';
import { costsOf } from '../../../sessions/src/costs.js';
import type { Costs } from '../../../sessions/src/costs.js';
import { SESSIONS } from '../../../sessions/src/event-store/read-models.js';
import { identityOf } from '../../../sessions/src/session-facts.js';
import type { SessionFact } from '../../../sessions/src/session-facts.js';

@Injectable()
export class AgentCosts {
  constructor(
    private readonly store: EventStore,
    private readonly models: ReadModels,
  ) {}

  async since(start: Date): Promise<Costs> {
    // In this order, a run that ends between the two reads is not missed by both.
    const running = await this.models.of(SESSIONS).findBy({ status: 'running' });
    const facts = await this.store.readDecidedSince<SessionFact>(SPENDING_TYPES, start);
    const time = new Date().toISOString();
    return costsOf(
      facts,
      running.map(({ state }) => ({ time, data: identityOf(state.session) })),
    );
  }
}
