import { Injectable } from '@nestjs/common';
import { DEFINITIONS_STREAM } from '#contracts';
import type { DefinitionFact } from '#contracts';
import type { Receipt } from '../../../engine/src/api/views.js';
import { Decisions } from '../../../engine/src/commands/decisions.js';
import type { Caller } from '../../../engine/src/http/caller.js';
import { Definitions } from '../definitions.js';
import { Registry } from '../registry.js';

@Injectable()
export class RegistryChanges {
  constructor(private readonly decisions: Decisions) {}

  /**
   * Applies a change to the registry. A repeat under one `Idempotency-Key` returns the first call's events, and no
   * `result`.
   */
  async make<Result>(
    caller: Caller,
    change: (registry: Registry) => Result,
  ): Promise<{ result?: Result; events: Receipt[]; hookId?: string }> {
    let result: Result | undefined;
    const { events, receipts } = await this.decisions.make<DefinitionFact>(caller, {
      stream: () => DEFINITIONS_STREAM,
      decide: (history) => {
        const registry = new Registry(new Definitions(history));
        result = change(registry);
        return registry.facts;
      },
    });
    return { result, events: receipts, hookId: events[0]?.subject };
  }
}
