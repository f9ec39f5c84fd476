import { asCarried, carriedHooks, HOOK_REQUESTED, messageOf, triggerOf } from '#contracts';
import type { CarriedHook, Config, Fact, Hook, HooklineEvent } from '#contracts';
import { Renderer, variablesOf } from '#templates';
import { conditionVariables } from './condition-variables.js';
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

/** A hook's debounce and concurrency, with their keys filled in from one event. */
export type Pace = Pick<Hook, 'debounce' | 'concurrency'>;

export type Planned =
  | { hook: CarriedHook; verdict: 'run'; pace?: Pace }
  | { hook: CarriedHook; verdict: 'disabled' }
  | { hook: CarriedHook; verdict: 'unmatched'; condition: string }
  | { hook: CarriedHook; verdict: 'limited'; reason: string; cycle?: string[] };

/** Such an event fires no hook. An emitted one has no stream, so whatever its data says is only data. */
export function isImported({ stream, data }: HooklineEvent): boolean {
  return stream !== undefined && data.imported === true;
}

/** The verdict on each hook that an event's type triggers and then on each that it carries: the order in which they run. */
export function plan(
  event: HooklineEvent,
  { index, config }: { index: HookIndex; config: Pick<Config, 'limits'> },
  { line, total }: Ancestry,
): Planned[] {
  if (isImported(event)) return [];
  const triggered = event.type === HOOK_REQUESTED ? [] : screen(event, index, 'after');
  const hooks = [...triggered, ...carriedHooks(event).map((hook): Planned => ({ hook, verdict: 'run' }))];
  const { repeats, executions } = config.limits;
  let caused = total;

  return hooks.map((planned): Planned => {
    if (planned.verdict !== 'run') return planned;
    const { hook } = planned;
    const isRepeat = ({ hookId, subject }: Ancestor): boolean =>
      hookId === hook.id && (subject === event.subject || isAboutNewFile(event));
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
    return paced(hook, event);
  });
}

/** A loop through new files has a new subject on each lap, so its runs are counted over all subjects. */
function isAboutNewFile({ type, data }: HooklineEvent): boolean {
  return type === 'file:created' || (type === 'spec:step-completed' && data.operation === 'specify');
}

function paced(hook: CarriedHook & Pace, event: HooklineEvent): Planned {
  const { debounce, concurrency } = hook;
  if (!debounce && !concurrency) return { hook, verdict: 'run' };
  const renderer = new Renderer(variablesOf({ ...triggerOf(event) }));
  const filled = <Rule extends { key: string }>(rule?: Rule): Rule | undefined =>
    rule && { ...rule, key: renderer.text(rule.key) };
  try {
    return { hook, verdict: 'run', pace: { debounce: filled(debounce), concurrency: filled(concurrency) } };
  } catch (error) {
    return { hook, verdict: 'limited', reason: `its key cannot be filled in: ${messageOf(error)}` };
  }
}

/** The guards that an event must pass before it may happen. */
export function guardsOf(event: Fact & { time: string; user?: string }, index: HookIndex): CarriedHook[] {
  return screen(event, index, 'before').flatMap(({ hook, verdict }) =>
    verdict === 'run' ? asCarried(hook) : [],
  );
}

/** The verdict of triggers and conditions alone. */
export function screen(event: Fact, index: HookIndex, timing: Hook['timing']): Planned[] {
  const hooks = index.triggeredBy(event.type).filter((hook) => hook.timing === timing);
  if (hooks.length === 0) return [];
  const variables = conditionVariables({ ...event });
  return hooks.map((hook): Planned => {
    if (!hook.enabled) return { hook, verdict: 'disabled' };
    const condition = failedCondition(hook.when, variables);
    return condition === undefined ? { hook, verdict: 'run' } : { hook, verdict: 'unmatched', condition };
  });
}
