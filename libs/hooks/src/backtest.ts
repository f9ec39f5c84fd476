import { briefOf, LIMITS, scheduleDataOf, streamName, triggerOf } from '#contracts';
import type { DefinitionFact, Hook, HooklineEvent, JsonObject, ScheduleFact } from '#contracts';
import type { Backtest, Difference } from '#history/api';
import { variablesOf } from '#templates';
import { conditionVariables } from './condition-variables.js';
import { unmetCondition } from './conditions.js';
import { Definitions } from './definitions.js';
import { differ } from './differ.js';
import { freeId } from './hook-ids.js';
import { HookIndex } from './hook-index.js';
import { guardsOf, isImported, planWithoutLimits } from './planner.js';
import { preview } from './preview.js';
import { dueFact, isDueAt, nextTimes } from './schedule.js';
import type { ScheduledHook } from './schedule.js';

type Counts = Backtest['hooks'][number];

const NOTE =
  'This replays only events that happened. It cannot predict what new or changed actions would have emitted, ' +
  'and it applies no loop limit, debounce or rate limit. ' +
  `A new or edited schedule is tried at the first ${LIMITS.pageItems} of its times in the range.`;

/** Events must be given in order: each is judged by the hooks that were in force at its position. */
export class Backtester {
  readonly triggers: string[];
  private readonly edited: Hook[];
  private readonly replaces: string[];
  private readonly then = new Definitions();
  private sides?: Record<'before' | 'after', { index: HookIndex; hooks: Map<string, Hook> }>;
  private readonly counts = new Map<string, Counts>();
  private readonly differences: Difference[] = [];
  private readonly sameness = new Map<string, boolean>();
  private readonly dueTimes = new Set<string>();
  private events = 0;

  constructor(
    edited: Hook[],
    file: string | undefined,
    private readonly history: HooklineEvent<DefinitionFact>[],
    private readonly limit: number,
    /** The edited hooks are to be created, and so replace no hook that has had their name. */
    areNew = false,
  ) {
    const ever = history.flatMap((fact) => (fact.type === 'hook:defined' ? fact.data.hook : []));
    const [ids, idsByName] = [
      new Set(ever.map(({ id }) => id)),
      new Map(ever.map(({ name, id }) => [name, id])),
    ];
    // A hook with no name of its own has an id that depends on its file.
    const idOf = ({ id, name }: Hook): string =>
      areNew ? freeId(id, (each) => ids.has(each)) : ids.has(id) ? id : (idsByName.get(name) ?? id);
    this.edited = edited.map((hook) => ({ ...hook, id: idOf(hook) }));
    this.replaces =
      file === undefined
        ? []
        : filesReplaced(file, this.edited, ever, [...new Definitions(history).hooks.values()]);
    const sides = [...this.edited, ...this.replaced(ever)];
    this.triggers = [...new Set(sides.flatMap(({ triggers }) => triggers))];
  }

  take(event: HooklineEvent): void {
    const { before, after } = this.sidesAt(event.position);
    const [old, fresh] = [before, after].map(({ index }) => runBy(event, index)) as [
      Set<string>,
      Set<string>,
    ];
    const due = scheduleDataOf(event);
    if (due) {
      this.dueTimes.add(dueId(due));
      const schedule = after.hooks.get(due.hookId)?.schedule;
      if (schedule && !isDueAt(schedule, Date.parse(due.scheduledAt))) fresh.delete(due.hookId);
    }
    this.events++;
    for (const id of new Set([...old, ...fresh])) {
      this.compare(
        event,
        old.has(id) ? before.hooks.get(id) : undefined,
        fresh.has(id) ? after.hooks.get(id) : undefined,
      );
    }
  }

  /** Call after all events. Tries each changed schedule at the due times that had no event. */
  takeNewDueTimes(since: number, until: number): void {
    const inForce = new Definitions(this.history).hooks;
    const rescheduled = this.edited.filter(
      (hook): hook is ScheduledHook =>
        hook.schedule !== undefined && differ(inForce.get(hook.id)?.schedule, hook.schedule),
    );
    for (const hook of rescheduled) {
      const index = new HookIndex([hook]);
      for (const time of nextTimes(hook.schedule, since - 1, LIMITS.pageItems)) {
        if (time >= until) break;
        const fact = dueFact(hook, time);
        const [id, stream] = [dueId(fact.data), streamName('schedule', hook.id)];
        const event = {
          ...fact,
          id,
          stream,
          position: 0,
          time: fact.data.scheduledAt,
        } as HooklineEvent<ScheduleFact>;
        if (!this.dueTimes.has(id) && runBy(event, index).size > 0) this.compare(event, undefined, hook);
      }
    }
  }

  get result(): Backtest {
    const hooks = [...this.counts.values()];
    const sum = (key: Exclude<keyof Counts, 'hookName'>): number =>
      hooks.reduce((total, each) => total + each[key], 0);
    const { replaces, events, differences } = this;
    const totals = {
      gained: sum('gained'),
      lost: sum('lost'),
      changed: sum('changed'),
      unchanged: sum('unchanged'),
    };
    return { replaces, events, ...totals, hooks, differences, note: NOTE };
  }

  private compare(event: HooklineEvent, was: Hook | undefined, is: Hook | undefined): void {
    const hook = is ?? was;
    if (!hook) return;
    const { id, name: hookName } = hook;
    const change = !was ? 'gained' : !is ? 'lost' : this.hasChanged(was, is, event) ? 'changed' : 'unchanged';
    const counts = this.counts.get(id) ?? { hookName, gained: 0, lost: 0, changed: 0, unchanged: 0 };
    this.counts.set(id, counts);
    counts[change]++;
    if (change === 'unchanged' || this.differences.length >= this.limit) return;
    this.differences.push({
      change,
      hookName,
      event: briefOf(event),
      before: was && previewedActions(was, event),
      after: is && previewedActions(is, event),
      settingsBefore: was && settingsOf(was),
      settingsAfter: is && settingsOf(is),
    });
  }

  private replaced(hooks: Iterable<Hook>): Hook[] {
    const ids = new Set(this.edited.map(({ id }) => id));
    return [...hooks].filter(({ id, file = '' }) => ids.has(id) || this.replaces.includes(file));
  }

  private sidesAt(position: number): NonNullable<Backtester['sides']> {
    const { then, history } = this;
    for (let next = history[then.version]; next && next.position <= position; next = history[then.version]) {
      then.apply(next);
      this.sides = undefined;
    }
    if (this.sides) return this.sides;
    this.sameness.clear();
    // A hook that a person had switched off is off on both sides.
    const side = (hooks: Hook[]): { index: HookIndex; hooks: Map<string, Hook> } => ({
      index: new HookIndex(hooks.map((hook) => ({ ...hook, enabled: then.isEnabled(hook) }))),
      hooks: new Map(hooks.map((hook) => [hook.id, hook])),
    });
    return (this.sides = { before: side(this.replaced(then.hooks.values())), after: side(this.edited) });
  }

  private hasChanged(was: Hook, is: Hook, event: HooklineEvent): boolean {
    if (differ(settingsOf(was), settingsOf(is))) return true;
    const isSame = this.sameness.get(is.id) ?? !differ(was.actions, is.actions);
    this.sameness.set(is.id, isSame);
    return !isSame && differ(previewedActions(was, event), previewedActions(is, event));
  }
}

function filesReplaced(file: string, edited: Hook[], ever: Hook[], inForce: Hook[]): string[] {
  if (ever.some((hook) => hook.file === file)) return [file];
  const ids = new Set(edited.map(({ id }) => id));
  const sharing = inForce.filter(({ id }) => ids.has(id));
  const found =
    sharing.length > 0
      ? sharing
      : inForce.filter((hook) => hook.file?.split('/').at(-1) === file.split('/').at(-1));
  return [...new Set(found.flatMap((hook) => hook.file ?? []))];
}

function runBy(event: HooklineEvent, index: HookIndex): Set<string> {
  const planned = planWithoutLimits(event, index);
  const guards = event.stream === undefined || isImported(event) ? [] : guardsOf(event, index);
  return new Set(
    [...guards, ...planned.flatMap(({ hook, verdict }) => (verdict === 'run' ? hook : []))].map(
      ({ id }) => id,
    ),
  );
}

function dueId({ hookId, scheduledAt }: ScheduleFact['data']): string {
  return `${hookId}/${scheduledAt}`;
}

function settingsOf({ timing, debounce, concurrency, rateLimit }: Hook): JsonObject {
  return { timing: timing === 'after' ? undefined : timing, debounce, concurrency, rateLimit };
}

/** Conditions on the event are judged. Conditions on earlier steps cannot be, and so are shown. */
function previewedActions(hook: Hook, event: HooklineEvent): JsonObject[] {
  const trigger = { ...triggerOf(event) };
  return hook.actions.map((action) => {
    const conditions = Object.entries(action.when ?? {});
    const onSteps = conditions.filter(([name]) => name.startsWith('steps.'));
    const onEvent = Object.fromEntries(conditions.filter((entry) => !onSteps.includes(entry)));
    const skipped = action.when && unmetCondition(onEvent, conditionVariables(trigger));
    if (skipped) return { type: action.type, id: action.id, skipped };
    const when = onSteps.length > 0 ? Object.fromEntries(onSteps) : undefined;
    return { ...preview({ ...action, when }, variablesOf(trigger)), type: action.type };
  });
}
