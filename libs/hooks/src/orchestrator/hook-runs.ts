import { Injectable } from '@nestjs/common';
import { asInlineHook, HOOK_REQUESTED, HooklineError, streamName } from '#contracts';
import type { Hook, HooklineEvent, HookRequest } from '#contracts';
import { recorder } from '#engine';
import type { Receipt } from '#engine/api';
import { CommandRunner } from '#engine/commands';
import type { Caller } from '#engine/http';
import { newId } from '#engine/store';
import { Registry } from '../registry.js';
import { Reruns } from '../reruns.js';
import type { RunTrigger } from '../reruns.js';
import { CurrentDefinitions } from './current-definitions.js';

@Injectable()
export class HookRuns {
  constructor(
    private readonly runner: CommandRunner,
    private readonly definitions: CurrentDefinitions,
    private readonly reruns: Reruns,
  ) {}

  async find(nameOrId: string, { mustBeEnabled }: { mustBeEnabled: boolean }): Promise<Hook> {
    const definitions = await this.definitions.read();
    const hook = new Registry(definitions).find(nameOrId);
    if (mustBeEnabled && !definitions.isEnabled(hook))
      throw new HooklineError('transition-refused', `hook "${hook.name}" is disabled; enable it first`);
    return hook;
  }

  /** A repeated request gets its receipts again. */
  async request(
    caller: Caller,
    hook: Hook,
    trigger: RunTrigger,
    past?: HooklineEvent,
  ): Promise<{ receipts: Receipt[]; refusal?: string }> {
    const { type, subject, data } = trigger;
    const request = {
      number: 1,
      hooks: [asInlineHook(hook)],
      trigger: { type, subject, data },
      replayOf: past?.id,
    };
    let refusal: string | undefined;
    const { receipts } = await this.runner.run(recorder<HookRequest>(), caller, {
      stream: streamName('run', newId()),
      gather: async () => {
        refusal = await this.reruns.refusalToRun(hook, trigger, past);
        return refusal === undefined ? { type: HOOK_REQUESTED, subject, data: request } : undefined;
      },
    });
    return receipts.length > 0 ? { receipts } : { receipts, refusal };
  }
}
