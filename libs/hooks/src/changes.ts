import type { DefinitionFact, Hook, HooklineEvent } from '#contracts';
import type { HookChange } from './api/views.js';

export function changesOf(facts: HooklineEvent<DefinitionFact>[]): HookChange[] {
  let last: { hook: Hook; version: number } | undefined;
  return facts.flatMap((fact): HookChange | [] => {
    const { time, user } = fact;
    const change = fact.type.slice('hook:'.length) as HookChange['change'];
    if (fact.type === 'hook:removed') last = undefined;
    if (fact.type !== 'hook:defined') return { change, time, user };

    const [before, { hook, version }] = [last, fact.data];
    last = fact.data;
    // A hook is recorded anew when it only moves within its file.
    if (before?.version === version && before.hook.file === hook.file) return [];
    const isSwitched = hook.enabled !== (before?.hook.enabled ?? true);
    const switched = hook.enabled ? 'enabled' : 'disabled';
    return {
      ...{ change, time, user, version, file: hook.file, definition: hook.written },
      ...(isSwitched && { switched }),
    };
  });
}
