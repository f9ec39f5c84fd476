import { parse } from 'jsonc-parser';
import { z } from 'zod';
import { words } from '../fields.js';
import type { Warn } from './items.js';
import type { Outline } from './outline.js';

const graph = z.object({ waves: z.array(z.object({ tasks: words })) });

/**
 * Puts the tasks in the order of Kiro's graph, if the list has one. A task that the graph leaves out, such as a checkpoint,
 * runs alone after all that the file has before it. `tasksNamed` gives the tasks that an id in the file stands for.
 */
export function inWaves<Listed extends { id: string; isBesidePrevious?: boolean }>(
  tasks: Listed[],
  { json }: Outline,
  tasksNamed: (id: string) => string[] | undefined,
  warn: Warn,
): Listed[] {
  const block = json.findLast(({ text }) => /^\s*\{\s*"waves"\s*:/.test(text));
  if (!block) return tasks;
  const waves = graph.safeParse(parse(block.text)).data?.waves;
  if (!waves) {
    warn(block.line, "this graph cannot be read, so the tasks follow each other in the file's order");
    return tasks;
  }

  const places = new Map<string, number>();
  const named = new Set(waves.flatMap((wave) => wave.tasks));
  for (const [place, wave] of waves.entries()) {
    for (const name of wave.tasks) {
      const ids = tasksNamed(name);
      if (!ids) warn(block.line, `the graph names ${name}, which is no task of this file`);
      // The subtasks of a parent that is named in their place keep their order.
      const [first, ...rest] = (ids ?? []).filter((id) => id === name || !named.has(id));
      if (first !== undefined) places.set(first, place);
      for (const id of rest) places.set(id, place + 0.5);
    }
  }

  let latest = -1;
  return tasks
    .map((task) => {
      const place = places.get(task.id) ?? Math.floor(latest) + 0.5;
      latest = Math.max(latest, place);
      return { task, place };
    })
    .sort((a, b) => a.place - b.place)
    .map(({ task, place }, index, all) => ({
      ...task,
      isBesidePrevious: Number.isInteger(place) && all[index - 1]?.place === place,
    }));
}
