import { firstCharacters, NAME } from '#contracts';
import type { JsonObject } from '#contracts';
import { digestOf } from '#contracts/branch-names';
import { brief } from '../../output/layout.js';
import { isInChecklist, isMostlyBoxes } from './checklists.js';
import { declaredDependencies } from './declared-dependencies.js';
import { isGroup, parentsOf, selectItems } from './items.js';
import type { Item, Warn } from './items.js';
import { parseMarkdown, readOutline, sectionsAround } from './outline.js';
import type { Outline, Section } from './outline.js';
import { findTaskHeadings } from './task-headings.js';
import { isTestsFirst } from './tests-first.js';
import { inWaves } from './waves.js';

export interface ListedTask {
  id: string;
  line: number;
  /** Where each task has a file of its own. */
  file?: string;
  title: string;
  body: string;
  status: 'todo' | 'backlog' | 'done' | 'cancelled';
  priority?: number;
  testsFirst?: boolean;
  metadata: JsonObject;
  /** The task does not wait for the one before it, but only for what that one follows. */
  isBesidePrevious: boolean;
  declared: string[];
}

export interface TaskList {
  /** For its chain, where the name of its folder says nothing. */
  name?: string;
  /** Sentences for each task's agent. */
  notes?: string[];
  title?: string;
  tasks: ListedTask[];
}

export const TITLE_LENGTH = 500;
const SLUG_LENGTH = 40;
const PHASE_LENGTH = 4000;

export function readTaskList(markdown: string, warn: Warn): TaskList {
  const document = parseMarkdown(markdown);
  const plain = readOutline(document);
  const headings = findTaskHeadings(plain);
  const outline = headings.size > 0 ? readOutline(document, headings) : plain;
  const hasIds = outline.entries.some((entry) => entry.id !== undefined && !isInChecklist(entry));
  if (!hasIds && !isMostlyBoxes(outline)) return { tasks: [] };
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
  const introduction = headings.size > 0 && introductionOf(outline);

  const tasks = [...ids].map(([item, id], index, all): ListedTask => {
    const [previous] = all[index - 1] ?? [];
    const phases = phasesOf(item, outline.title);
    const { line, labels, isOptional, isParallel, isTicked, section, parent } = item;
    return {
      id,
      line,
      title: brief(item.title, TITLE_LENGTH) || id,
      body: [bodyOf(item, phases), introduction].filter(Boolean).join('\n\n'),
      testsFirst: isTestsFirst(item, outline.sections) || undefined,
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
  const byId = new Map(items.map((item) => [item.id, item] as const).reverse());
  const tasksNamed = (id: string): string[] | undefined => {
    const item = byId.get(id);
    return item && idsOf(item, ids);
  };
  return { title: brief(title, TITLE_LENGTH) || undefined, tasks: inWaves(tasks, outline, tasksNamed, warn) };
}

/** A plan has no spec beside it, so what it says before its first task is each task's context. */
function introductionOf({ lines, entries }: Outline): string | false {
  const first = entries.find(({ isHeading }) => isHeading)?.line ?? 1;
  const text = lines
    .slice(0, first - 1)
    .join('\n')
    .trim();
  return /^[^#\s]/m.test(text) && `### How the plan begins\n\n${firstCharacters(text, PHASE_LENGTH)}`;
}

function idsOf(item: Item, ids: Map<Item, string>): string[] {
  return [ids.get(item) ?? item.subtasks.flatMap((each) => idsOf(each, ids))].flat();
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
  const own = new Map(
    named.map((item) => [
      item,
      declaredDependencies(item.text).flatMap(({ from, to = from }) => {
        const [first, last] = [places.get(from.toUpperCase()), places.get(to.toUpperCase())];
        if (first !== undefined && last !== undefined)
          return named
            .slice(Math.min(first, last), Math.max(first, last) + 1)
            .flatMap((each) => idsOf(each, ids));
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
