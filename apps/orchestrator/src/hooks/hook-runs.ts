import { Injectable } from '@nestjs/common';
import { asInlineHook, HOOK_REQUESTED, HooklineError, streamName } from '#contracts';
import type { Fact, Hook, HookRequest, Receipt } from '#contracts';
import { Registry } from '#hooks';
import { newId } from '#store';
import type { Caller } from '../access/caller.js';
import { Decisions } from '../deciding/decisions.js';
import { CurrentDefinitions } from '../deciding/current-definitions.js';

/** Runs one hook and no other, for `hooks run` and for a replay. */
@Injectable()
export class HookRuns {
  constructor(
    private readonly decisions: Decisions,
    private readonly definitions: CurrentDefinitions,
  ) {}

  async find(nameOrId: string, { mustBeEnabled }: { mustBeEnabled: boolean }): Promise<Hook> {
    const definitions = await this.definitions.read();
    const hook = new Registry(definitions).find(nameOrId);
    if (mustBeEnabled && !definitions.isEnabled(hook))
      throw new HooklineError('transition-refused', `hook "${hook.name}" is disabled; enable it first`);
    return hook;
  }

  async request(
    caller: Caller,
    hook: Hook,
    { type, subject, data }: Fact,
    replayOf?: string,
  ): Promise<Receipt[]> {
    const { receipts } = await this.decisions.make<HookRequest>(caller, {
      stream: () => streamName('run', newId()),
      decide: () => [
        {
          type: HOOK_REQUESTED,
          subject,
          data: { number: 1, hooks: [asInlineHook(hook)], trigger: { type, subject, data }, replayOf },
        },
      ],
    });
    return receipts;
  }
}
