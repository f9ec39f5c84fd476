import { Injectable } from '@nestjs/common';
import { ReadModels } from '#engine/http';
import { EventStore } from '#engine/store';
import { costsOf, identityOf, SPENDING_TYPES } from '#sessions';
import type { Costs, SessionFact } from '#sessions';
import { SESSIONS } from '#sessions/event-store';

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
