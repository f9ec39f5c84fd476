import type { Warn } from './items.js';
import type { ListedTask } from './task-list.js';

export type OrderedTask = ListedTask & { dependsOn: string[] };

/** A `waiting` task stands for its own dependencies. A `skipped` task may never be done, so nothing follows it. */
export type Progress = 'waiting' | 'started' | 'done' | 'skipped';

export function progressInFile({ status }: ListedTask): Progress {
  return ({ todo: 'waiting', backlog: 'skipped', done: 'done', cancelled: 'skipped' } as const)[status];
}

/** In the result, each task comes after its dependencies. */
export function orderTasks(
  tasks: ListedTask[],
  progressOf: (task: ListedTask) => Progress,
  warn: Warn,
): OrderedTask[] {
  const ordered = new Map<string, OrderedTask>();
  let nearest: ListedTask[] = [];
  for (const run of parallelRuns(tasks)) {
    for (const task of run) {
      const earlier = task.declared.filter((id) => ordered.has(id));
      ordered.set(task.id, {
        ...task,
        dependsOn: [...new Set([...nearest.map(({ id }) => id), ...earlier])],
      });
    }
    const followed = run.filter((task) => progressOf(task) !== 'skipped');
    if (followed.some((task) => progressOf(task) === 'waiting')) nearest = followed;
    else if (followed.length > 0)
      nearest = [...nearest.filter((task) => progressOf(task) !== 'done'), ...followed];
  }

  // Only a dependency on a later task can close a cycle.
  for (const task of ordered.values()) {
    const later = task.declared.filter((id) => !task.dependsOn.includes(id));
    const cyclic = later.filter((id) => id === task.id || dependenciesFirst([id], ordered).has(task));
    task.dependsOn.push(...later.filter((id) => !cyclic.includes(id)));
    if (cyclic.length > 0)
      warn(
        task.line,
        `${task.id} will not wait for ${cyclic.join(', ')}, as that would make a cycle`,
        task.file,
      );
  }
  return [...dependenciesFirst([...ordered.keys()], ordered)];
}

export function wavesOf(tasks: OrderedTask[]): string[][] {
  const waves: string[][] = [];
  const places = new Map<string, number>();
  for (const { id, dependsOn } of tasks) {
    const place = Math.max(-1, ...dependsOn.map((each) => places.get(each) ?? -1)) + 1;
    places.set(id, place);
    (waves[place] ??= []).push(id);
  }
  return waves;
}

function parallelRuns(tasks: ListedTask[]): ListedTask[][] {
  const runs: ListedTask[][] = [];
  for (const task of tasks) {
    if (task.isBesidePrevious) runs.at(-1)?.push(task);
    else runs.push([task]);
  }
  return runs;
}

/** Not recursive, as a list may be thousands of tasks deep. */
function dependenciesFirst(ids: string[], tasks: Map<string, OrderedTask>): Set<OrderedTask> {
  const [opened, sorted] = [new Set<string>(), new Set<OrderedTask>()];
  const stack = ids.toReversed();
  for (let id = stack.pop(); id !== undefined; id = stack.pop()) {
    const task = tasks.get(id);
    if (!task) continue;
    if (opened.has(id)) sorted.add(task);
    else stack.push(id, ...task.dependsOn.filter((each) => !opened.has(each)).reverse());
    opened.add(id);
  }
  return sorted;
}
