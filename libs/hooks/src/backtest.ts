import { briefOf, DEFAULT_CONFIG, triggerOf } from '#contracts';
import type { Backtest, DefinitionFact, Difference, Hook, HooklineEvent, JsonObject } from '#contracts';
import { variablesOf } from '#templates';
import { Definitions } from './definitions.js';
import { HookIndex } from './hook-index.js';
import { guardsOf, isImported, plan } from './planner.js';
import { preview } from './preview.js';
import { differ } from './differ.js';

type Counts = Backtest['hooks'][number];

const NOTE =
  'This replays only events that happened. It cannot predict what new or changed actions would have emitted, ' +
  'and it applies no loop limit or debounce.';
const NO_LIMITS = { limits: { ...DEFAULT_CONFIG.limits, executions: Infinity } };

/** Compares edited hooks with those that were in force at each event. It is given the events in order. */
export class Backtester {
  /** The triggers of the edited and the original hooks. Only such events need to be read. */
  readonly triggers: string[];
  private readonly edited: Hook[];
  private readonly replaces: string[];
  private readonly then = new Definitions();
  private sides?: Record<'before' | 'after', { index: HookIndex; hooks: Map<string, Hook> }>;
  private readonly counts = new Map<string, Counts>();
  private readonly differences: Difference[] = [];
  private readonly sameness = new Map<string, boolean>();
  private events = 0;

  constructor(
    edited: Hook[],
    file: string | undefined,
    private readonly history: HooklineEvent<DefinitionFact>[],
    private readonly limit: number,
  ) {
    const ever = history.flatMap((fact) => (fact.type === 'hook:defined' ? fact.data.hook : []));
    const [ids, idsByName] = [
      new Set(ever.map(({ id }) => id)),
      new Map(ever.map(({ name, id }) => [name, id])),
    ];
    // A hook with no name of its own has an id that depends on its file.
    this.edited = edited.map((hook) =>
      ids.has(hook.id) ? hook : { ...hook, id: idsByName.get(hook.name) ?? hook.id },
    );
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
    this.events++;
    for (const id of new Set([...old, ...fresh])) {
      const [was, is] = [
        old.has(id) ? before.hooks.get(id) : undefined,
        fresh.has(id) ? after.hooks.get(id) : undefined,
      ];
      const hookName = (is ?? was)?.name;
      if (hookName === undefined) continue;
      const change = !was
        ? 'gained'
        : !is
          ? 'lost'
          : this.hasChanged(was, is, event)
            ? 'changed'
            : 'unchanged';
      const counts = this.counts.get(id) ?? { hookName, gained: 0, lost: 0, changed: 0, unchanged: 0 };
      this.counts.set(id, counts);
      counts[change]++;
      if (change === 'unchanged' || this.differences.length >= this.limit) continue;
      this.differences.push({
        change,
        hookName,
        event: briefOf(event),
        before: was && shown(was, event),
        after: is && shown(is, event),
      });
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
    const isSame = this.sameness.get(is.id) ?? !differ([manner(was), was.actions], [manner(is), is.actions]);
    this.sameness.set(is.id, isSame);
    return !isSame && differ(shown(was, event), shown(is, event));
  }
}

/**
 * The definition files that an edited file stands for: the one at its path, else those whose hooks it names, else the
 * one of its name.
 */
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
  const planned = plan(event, { index, config: NO_LIMITS }, { ancestors: [], total: 0 });
  const guards = event.stream === undefined || isImported(event) ? [] : guardsOf(event, index);
  return new Set(
    [...guards, ...planned.flatMap(({ hook, verdict }) => (verdict === 'run' ? hook : []))].map(
      ({ id }) => id,
    ),
  );
}

function manner({ timing, debounce, concurrency }: Hook): JsonObject[] {
  return timing === 'after' && !debounce && !concurrency ? [] : [{ timing, debounce, concurrency }];
}

function shown(hook: Hook, event: HooklineEvent): JsonObject[] {
  const variables = variablesOf({ ...triggerOf(event) });
  return [...manner(hook), ...hook.actions.map((action) => preview(action, variables))];
}
