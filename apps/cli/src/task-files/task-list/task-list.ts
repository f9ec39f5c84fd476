import { firstCharacters, NAME } from '#contracts';
import type { JsonObject } from '#contracts';
import { digestOf } from '#contracts/branch-names';
import { brief } from '../../output/layout.js';
import { declaredDependencies } from './declared-dependencies.js';
import { isGroup, parentsOf, selectItems } from './items.js';
import type { Item, Warn } from './items.js';
import { readOutline, sectionsAround } from './outline.js';
import type { Section } from './outline.js';

export interface ListedTask {
  id: string;
  line: number;
  title: string;
  body: string;
  status: 'todo' | 'backlog' | 'done';
  metadata: JsonObject;
  /** The task has a parallel mark, and so has the task before it under the same heading and parent. */
  isBesidePrevious: boolean;
  declared: string[];
}

export interface TaskList {
  title?: string;
  tasks: ListedTask[];
}

const TITLE_LENGTH = 500;
const SLUG_LENGTH = 40;
const PHASE_LENGTH = 4000;

export function readTaskList(markdown: string, warn: Warn): TaskList {
  const outline = readOutline(markdown);
  for (const line of outline.strayLines)
    warn(
      line,
      'left out, as Markdown reads no list item here; check its box, its indentation and any code fence above it',
    );
  const items = selectItems(outline, warn);
  const ids = assignIds(
    items.filter((item) => !isGroup(item)),
    warn,
  );
  const dependenciesOf = dependencyReader(items, ids, warn);

  const tasks = [...ids].map(([item, id], index, all): ListedTask => {
    const [previous] = all[index - 1] ?? [];
    const phases = phasesOf(item, outline.title);
    const { line, labels, isOptional, isParallel, isTicked, section, parent } = item;
    return {
      id,
      line,
      title: brief(item.title, TITLE_LENGTH) || id,
      body: bodyOf(item, phases),
      status: isTicked ? 'done' : isOptional ? 'backlog' : 'todo',
      metadata: {
        phase: phases.map(({ heading }) => heading).join(' / '),
        labels,
        optional: isOptional,
      },
      isBesidePrevious:
        isParallel &&
        previous?.isParallel === true &&
        previous.section === section &&
        previous.parent === parent,
      declared: dependenciesOf(item),
    };
  });
  const title = outline.title?.replace(/^(?:tasks|implementation plan)\s*(?:[:—–-]\s*|$)/i, '');
  return { title: brief(title, TITLE_LENGTH) || undefined, tasks };
}

export function slugOf(text: string): string {
  const words = text.toLowerCase().match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? [];
  return words
    .join('-')
    .slice(0, SLUG_LENGTH)
    .replace(/[-\p{Surrogate}]$/u, '');
}

/** A made-up id comes from the task's text and not its place, so it stays the same when lines are inserted. */
function assignIds(items: Item[], warn: Warn): Map<Item, string> {
  const holders = new Map<string, Item>();
  const ids = new Map<Item, string>();
  // A heading with the id of a box holds that box's details, wherever it stands.
  for (const item of items.toSorted((a, b) => Number(a.isHeading) - Number(b.isHeading))) {
    const written = item.id !== undefined && NAME.test(item.id) ? item.id : undefined;
    const holder = written === undefined ? undefined : holders.get(written.toUpperCase());
    if (item.isStruckOut && !item.isTicked) {
      warn(item.line, `left out, as it is struck out: ${item.id ?? item.title}`);
    } else if (holder && item.isHeading && !holder.isHeading) {
      holder.notes.push(item.text);
    } else {
      const digest = digestOf(`${item.section.heading}\n${item.title}`, 6);
      const made = `${written ?? (slugOf(item.title) || 'task')}-${digest}`;
      const id = holder ? made : (written ?? made);
      const twin = holder?.title === item.title ? holder : holders.get(id.toUpperCase());
      if (twin) {
        warn(item.line, `left out, as it repeats line ${twin.line}`);
        continue;
      }
      if (holder) warn(item.line, `line ${holder.line} has the id ${holder.id} too, so this task is ${id}`);
      holders.set(id.toUpperCase(), item);
      ids.set(item, id);
    }
  }
  return new Map([...ids].sort(([a], [b]) => a.line - b.line));
}

function dependencyReader(items: Item[], ids: Map<Item, string>, warn: Warn): (item: Item) => string[] {
  const named = items.filter((item) => ids.has(item) || isGroup(item));
  const places = new Map(named.map(({ id }, index) => [id?.toUpperCase(), index] as const).reverse());
  const tasksOf = (item: Item): string[] => [ids.get(item) ?? item.subtasks.flatMap(tasksOf)].flat();
  const own = new Map(
    named.map((item) => [
      item,
      declaredDependencies(item.text).flatMap(({ from, to = from }) => {
        const [first, last] = [places.get(from.toUpperCase()), places.get(to.toUpperCase())];
        if (first !== undefined && last !== undefined)
          return named.slice(Math.min(first, last), Math.max(first, last) + 1).flatMap(tasksOf);
        warn(item.line, `it depends on ${first === undefined ? from : to}, which is no task of this file`);
        return [];
      }),
    ]),
  );
  return (item) => [...new Set([...parentsOf(item), item].flatMap((each) => own.get(each) ?? []))];
}

function phasesOf({ section }: Item, title: string | undefined): Section[] {
  return sectionsAround(section)
    .filter(({ depth, heading, entry }) => depth > 0 && heading !== title && !entry)
    .reverse();
}

function bodyOf(item: Item, phases: Section[]): string {
  const { text, notes, subtasks } = item;
  return [
    text,
    ...notes,
    subtasks.length > 0 &&
      `Its subtasks are tasks of their own:\n\n${subtasks.map(({ id = '', title }) => `- ${id} ${title}`).join('\n')}`,
    ...parentsOf(item).flatMap((parent) => [
      `### Part of: ${parent.text}`,
      ...parent.notes,
      isGroup(parent) &&
        parent.text.includes('\n') &&
        parent.subtasks.find(({ isOptional }) => !isOptional) === item &&
        'This is its first subtask, and also does what is asked above and left to no other subtask.',
    ]),
    ...phases.flatMap(({ heading, prose }) => [
      `### ${heading}`,
      firstCharacters(prose.join('\n\n'), PHASE_LENGTH),
    ]),
  ]
    .filter(Boolean)
    .join('\n\n');
}
