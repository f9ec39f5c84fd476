import {
  asInlineHook,
  DEFAULT_CONFIG,
  inlineHooks,
  HOOK_REQUESTED,
  isInStream,
  messageOf,
  triggerOf,
} from '#contracts';
import type { InlineHook, Config, Fact, Hook, HooklineEvent } from '#contracts';
import { Renderer, variablesOf } from '#templates';
import { conditionVariables } from './condition-variables.js';
import { failedCondition } from './conditions.js';
import type { HookIndex } from './hook-index.js';

export interface Ancestor {
  hookId: string;
  hookName: string;
  subject?: string;
}

export interface Ancestry {
  /** Oldest first. */
  ancestors: Ancestor[];
  total: number;
}

export type RunLimits = Pick<Hook, 'debounce' | 'concurrency' | 'rateLimit'>;

export type PlannedHook =
  | { hook: InlineHook; verdict: 'run'; pace?: RunLimits }
  | { hook: InlineHook; verdict: 'disabled' }
  | { hook: InlineHook; verdict: 'unmatched'; condition: string }
  | { hook: InlineHook; verdict: 'limited'; reason: string; cycle?: string[] };

/** Only an event that Hookline decided counts: an emitted event's `imported` is plain data. */
export function isImported({ stream, data }: HooklineEvent): boolean {
  return stream !== undefined && data.imported === true;
}

/** In the order in which hooks run: the triggered hooks, then the hooks that the event carries. */
export function plan(
  event: HooklineEvent,
  { index, config }: { index: HookIndex; config: Pick<Config, 'limits'> },
  { ancestors, total }: Ancestry,
): PlannedHook[] {
  if (isImported(event)) return [];
  const triggered = event.type === HOOK_REQUESTED ? [] : matchHooks(event, index, 'after');
  const hooks = [...triggered, ...inlineHooks(event).map((hook): PlannedHook => ({ hook, verdict: 'run' }))];
  const { repeats, executions } = config.limits;
  let caused = total;

  return hooks.map((planned): PlannedHook => {
    if (planned.verdict !== 'run') return planned;
    const { hook } = planned;
    const isRepeat = ({ hookId, subject }: Ancestor): boolean =>
      hookId === hook.id && (subject === event.subject || isAboutNewFile(event));
    if (ancestors.filter(isRepeat).length >= repeats) {
      const cycle = [
        ...ancestors.slice(ancestors.findLastIndex(isRepeat)).map(({ hookName }) => hookName),
        hook.name,
      ];
      const reason = `loop limit: it has run ${repeats} times in this causal chain (${cycle.join(' → ')}); see limits.repeats`;
      return { hook, verdict: 'limited', reason, cycle };
    }
    if (caused >= executions && isCounted(event)) {
      const reason = `execution limit: its root event has caused ${executions} executions; see limits.executions`;
      return { hook, verdict: 'limited', reason };
    }
    caused++;
    return withRunLimits(hook, event);
  });
}

export function planWithoutLimits(event: HooklineEvent, index: HookIndex): PlannedHook[] {
  return plan(event, { index, config: DEFAULT_CONFIG }, { ancestors: [], total: -Infinity });
}

/** An agent's calls do not count towards `limits.executions`, or one long session would use up its task's share. */
export function isCounted(event: HooklineEvent): boolean {
  return !isInStream(event, 'agent');
}

/** A loop through new files has a new subject each time, so its runs are counted over all subjects. */
function isAboutNewFile({ type, data }: HooklineEvent): boolean {
  return type === 'file:created' || (type === 'spec:step-completed' && data.operation === 'specify');
}

function withRunLimits(hook: InlineHook & RunLimits, event: HooklineEvent): PlannedHook {
  const { debounce, concurrency, rateLimit } = hook;
  if (!debounce && !concurrency && !rateLimit) return { hook, verdict: 'run' };
  const renderer = new Renderer(variablesOf({ ...triggerOf(event) }));
  const filled = <Rule extends { key: string }>(rule?: Rule): Rule | undefined =>
    rule && { ...rule, key: renderer.text(rule.key) };
  try {
    const pace = {
      debounce: filled(debounce),
      concurrency: filled(concurrency),
      rateLimit: filled(rateLimit),
    };
    return { hook, verdict: 'run', pace };
  } catch (error) {
    return { hook, verdict: 'limited', reason: `its key cannot be filled in: ${messageOf(error)}` };
  }
}

export function guardsOf(event: Fact & { time: string; user?: string }, index: HookIndex): InlineHook[] {
  return matchHooks(event, index, 'before').flatMap(({ hook, verdict }) =>
    verdict === 'run' ? asInlineHook(hook) : [],
  );
}

export function matchHooks(
  event: Fact & { stream?: string },
  index: HookIndex,
  timing: Hook['timing'],
): PlannedHook[] {
  const hooks = index.triggeredBy(event.type, event.stream).filter((hook) => hook.timing === timing);
  if (hooks.length === 0) return [];
  const variables = conditionVariables({ ...event });
  return hooks.map((hook): PlannedHook => {
    if (!hook.enabled) return { hook, verdict: 'disabled' };
    const condition = failedCondition(hook.when, variables);
    return condition === undefined ? { hook, verdict: 'run' } : { hook, verdict: 'unmatched', condition };
  });
}
