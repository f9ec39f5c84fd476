import type { Config, Hook, HooklineEvent } from '#contracts';
import { variablesOf } from '#templates';
import { failedCondition } from './conditions.js';
import type { HookIndex } from './hook-index.js';

export interface Ancestor {
  hookId: string;
  hookName: string;
  subject?: string;
}

/** What an event's root has caused so far. */
export interface Ancestry {
  /** The executions that led to the event, oldest first. */
  line: Ancestor[];
  /** How many executions the root has caused, along every line. */
  total: number;
}

export type Planned =
  | { hook: Hook; verdict: 'run' }
  | { hook: Hook; verdict: 'disabled' }
  | { hook: Hook; verdict: 'unmatched'; condition: string }
  | { hook: Hook; verdict: 'limited'; reason: string; cycle?: string[] };

/** The verdict on each hook that an event's type triggers, in the order in which they run. */
export function plan(
  event: HooklineEvent,
  { index, config }: { index: HookIndex; config: Pick<Config, 'limits'> },
  { line, total }: Ancestry,
): Planned[] {
  const hooks = index.triggeredBy(event.type);
  if (hooks.length === 0) return [];
  const variables = variablesOf({ ...event });
  const { repeats, executions } = config.limits;
  let caused = total;

  return hooks.map((hook): Planned => {
    if (!hook.enabled) return { hook, verdict: 'disabled' };
    const condition = failedCondition(hook.when, variables);
    if (condition !== undefined) return { hook, verdict: 'unmatched', condition };

    const isRepeat = ({ hookId, subject }: Ancestor): boolean =>
      hookId === hook.id && subject === event.subject;
    if (line.filter(isRepeat).length >= repeats) {
      const cycle = [...line.slice(line.findLastIndex(isRepeat)).map(({ hookName }) => hookName), hook.name];
      const reason = `loop limit: it has run ${repeats} times in this line of causes (${cycle.join(' → ')}); see limits.repeats`;
      return { hook, verdict: 'limited', reason, cycle };
    }
    if (caused >= executions) {
      const reason = `execution limit: its root event has caused ${executions} executions; see limits.executions`;
      return { hook, verdict: 'limited', reason };
    }
    caused++;
    return { hook, verdict: 'run' };
  });
}
