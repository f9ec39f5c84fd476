import { isInChecklist } from './checklists.js';
import { withoutBox } from './first-line.js';
import type { Entry, Outline } from './outline.js';

/** `file` is for a list of several files. */
export type Warn = (line: number, message: string, file?: string) => void;

export interface Item extends Entry {
  text: string;
  parent?: Item;
  subtasks: Item[];
}

const STORY = /^US-?\d/;

/**
 * A box with no id is work beside numbered tasks, or in a list that numbers none. Under a task it is one of that task's
 * steps, and elsewhere it is part of a checklist.
 */
export function selectItems({ entries, lines }: Outline, warn: Warn): Item[] {
  const numbered = new Set(numberedEntries(entries));
  const isSurelyTask = (entry: Entry): boolean =>
    !entry.isHeading &&
    (numbered.has(entry) || entry.isParallel || entry.labels.some((label) => STORY.test(label)));
  const taskSections = new Set(entries.filter(isSurelyTask).map(({ section }) => section));
  const groups = new Set([...numbered].flatMap(containersOf));
  const chosen = entries.filter((entry) => {
    if (numbered.has(entry) || groups.has(entry)) return true;
    if (entry.container) return false;
    if (numbered.size === 0 ? !isInChecklist(entry) : taskSections.has(entry.section)) return true;
    warn(entry.line, `left out, as it has no task's id and stands apart from the tasks: ${entry.title}`);
    return false;
  });

  // An inner entry comes later, and so takes its lines from the one around it.
  const owners = new Map<number, Entry>();
  for (const entry of chosen) for (const line of linesOf(entry)) owners.set(line, entry);

  const items = new Map<Entry | undefined, Item>();
  const byNumber = new Map<string | undefined, Item>();
  for (const entry of chosen) {
    const own = linesOf(entry).flatMap((line) => (owners.get(line) === entry ? (lines[line - 1] ?? '') : []));
    const text = textOf(entry, own);
    // Kiro's indentation is unreliable, so its numbers say what belongs to what.
    const container = items.get(entry.container);
    const isByNumber = entry.scheme === 'kiro' && numbered.has(entry);
    const parent = isByNumber
      ? (byNumber.get(entry.id?.split('.').slice(0, -1).join('.')) ??
        (container?.scheme === 'kiro' && !container.isHeading ? undefined : container))
      : container;
    const item: Item = {
      ...entry,
      isTicked: entry.isTicked || (entry.isHeading && isFinished(text)),
      isOptional: entry.isOptional || parent?.isOptional === true,
      text,
      parent,
      subtasks: [],
    };
    parent?.subtasks.push(item);
    items.set(entry, item);
    if (isByNumber) byNumber.set(entry.id, item);
  }
  return [...items.values()];
}

/**
 * Whether an item is only context for its subtasks. A spec-kit box is always a task. So is a Kiro box with details of
 * its own and only optional subtasks, which are then its tests.
 */
export function isGroup({ subtasks, isHeading, scheme, text }: Item): boolean {
  if (subtasks.length === 0) return false;
  if (isHeading) return true;
  if (scheme === 'kiro') return !text.includes('\n') || subtasks.some(({ isOptional }) => !isOptional);
  return scheme !== 'spec-kit';
}

export function parentsOf({ parent }: Item): Item[] {
  return parent ? [...parentsOf(parent), parent] : [];
}

/** In a spec-kit list, and under a task's heading, a box that starts with a number is a step or a criterion. */
function numberedEntries(entries: Entry[]): Entry[] {
  const isSpecKit = ({ scheme }: Entry): boolean => scheme === 'spec-kit';
  const hasHeadings = entries.some(({ isHeading }) => isHeading);
  const isStep = (entry: Entry): boolean =>
    containersOf(entry).some(
      (around) => isSpecKit(around) || (around.isHeading && !isSubtaskOf(around, entry)),
    ) ||
    (hasHeadings && !entry.isHeading && isInChecklist(entry));
  const kiro = entries.filter((entry) => entry.scheme === 'kiro' && !isStep(entry));
  const specKit = entries.filter(isSpecKit);
  return kiro.length > specKit.length ? [...specKit, ...kiro] : specKit;
}

/** As `2.1` is of the heading "Task 2". */
function isSubtaskOf({ id = '' }: Entry, entry: Entry): boolean {
  return entry.isHeading || (!id.includes('.') && entry.id?.startsWith(`${id}.`) === true);
}

function containersOf({ container }: Entry): Entry[] {
  return container ? [container, ...containersOf(container)] : [];
}

function linesOf({ line, lastLine }: Entry): number[] {
  return Array.from({ length: lastLine - line + 1 }, (_, index) => line + index);
}

function textOf({ column, isHeading }: Entry, [first = '', ...rest]: string[]): string {
  const indentation = new RegExp(`^[ \\t]{0,${isHeading ? 0 : column}}`);
  return [withoutBox(first.slice(column)), ...rest.map((line) => line.replace(indentation, ''))]
    .map((line) => line.trimEnd())
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}

/** A heading has no box. A mark in it, its status line, or the boxes under it say that it is done. */
function isFinished(text: string): boolean {
  const [heading = ''] = text.split('\n');
  const boxes = [...text.matchAll(/^\s*[-*+] \[([ x])\]/gim)];
  return (
    /✅|\[x\]/i.test(heading) ||
    /^\W*status\W*(?:x\]|✅|done|complete)/im.test(text) ||
    (boxes.length > 0 && boxes.every(([, mark]) => mark !== ' '))
  );
}
