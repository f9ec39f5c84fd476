import { Injectable } from '@nestjs/common';
import { costsOf, identityOf, SPENDING_TYPES } from '#lifecycle';
import type { Costs, SessionFact } from '#lifecycle';
import { EventStore, READ_MODELS } from '#store';
import { ReadModels } from '../reading/read-models.js';

/** Reads what agents have cost, for `status` and the report. */
@Injectable()
export class AgentCosts {
  constructor(
    private readonly store: EventStore,
    private readonly models: ReadModels,
  ) {}

  async since(start: Date): Promise<Costs> {
    // In this order, a run that ends between the two reads is not missed by both.
    const running = await this.models.of(READ_MODELS.sessions).findBy({ status: 'running' });
    const facts = await this.store.readDecidedSince<SessionFact>(SPENDING_TYPES, start);
    const time = new Date().toISOString();
    return costsOf(
      facts,
      running.map(({ state }) => ({ time, data: identityOf(state.session) })),
    );
  }
}
