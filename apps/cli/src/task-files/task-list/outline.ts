import type { Heading, ListItem, Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { toString } from 'mdast-util-to-string';
import { splitFrontMatter } from '#hooks';
import { readFirstLine } from './first-line.js';
import type { FirstLine } from './first-line.js';

export interface Section {
  heading: string;
  depth: number;
  line: number;
  prose: string[];
  parent?: Section;
  entry?: Entry;
}

/** A list item with a box, or a heading with a task's id. */
export interface Entry extends FirstLine {
  isHeading: boolean;
  /** Lines count from 1, and the column of the entry's text from 0. */
  line: number;
  lastLine: number;
  column: number;
  section: Section;
  container?: Entry;
  /** The unindented text that follows the entry. */
  notes: string[];
}

export interface Outline {
  title?: string;
  lines: string[];
  entries: Entry[];
  sections: Section[];
  strayLines: number[];
  /** The fenced blocks of JSON. */
  json: { line: number; text: string }[];
}

/** Text is taken as written, so emphasis and links need no parsing, which can be slow. */
const BLOCKS_ONLY = { disable: { null: ['attention', 'labelStartImage', 'labelStartLink', 'labelEnd'] } };
/** Where a wrapped title ends, and details such as `_Requirements: 1.2_` or `Done when:` begin. */
const DETAILS = /\n\s*(?:[_*\p{Lu}-]|[\p{L} ]{1,20}:)/u;
const TASK_LIKE = /^[\s>]*(?:[-*+]\s*)?\[.?\]\W{0,4}(?:T\d|\d+\.)/;
const EXAMPLE = /^<!--[^]*-->|^(```|~~~)[^]*\1\s*$/;

export interface Document {
  text: string;
  blocks: Nodes[];
}

export function parseMarkdown(markdown: string): Document {
  const { body } = splitFrontMatter(markdown);
  const blankLines = markdown.slice(0, markdown.length - body.length).replace(/[^\n]/g, '');
  // Text pasted from a web page has no-break spaces, which Markdown does not take for indentation.
  const text = blankLines + body.replaceAll('\u00a0', ' ');
  const blocks = fromMarkdown(text, { extensions: [BLOCKS_ONLY] }).children.flatMap((node): Nodes[] =>
    node.type === 'list' ? node.children : [node],
  );
  return { text, blocks };
}

/** `taskHeadings` has, by line, the headings that are tasks although they have no task's id. */
export function readOutline({ text, blocks }: Document, taskHeadings?: Map<number, FirstLine>): Outline {
  const outline: Outline = { lines: text.split('\n'), entries: [], sections: [], strayLines: [], json: [] };
  const sourceOf = ({ position }: Nodes): string => text.slice(position?.start.offset, position?.end.offset);
  let section: Section = { heading: '', depth: 0, line: 0, prose: [] };
  let latest: Entry | undefined;

  const addEntry = (node: Heading | ListItem, firstLine: FirstLine, container?: Entry): Entry => {
    const { line = 1, column = 1 } = node.children[0]?.position?.start ?? {};
    const entry: Entry = {
      ...firstLine,
      isHeading: node.type === 'heading',
      line,
      lastLine: node.position?.end.line ?? line,
      column: column - 1,
      section,
      container,
      notes: [],
    };
    outline.entries.push(entry);
    return entry;
  };

  const openSection = (node: Heading): void => {
    const heading = toString(node);
    const line = node.position?.start.line ?? 1;
    const firstLine = taskHeadings?.get(line) ?? readFirstLine(node.children.map(sourceOf).join(''));
    const isTask =
      taskHeadings?.has(line) === true ||
      firstLine.scheme === 'spec-kit' ||
      (firstLine.scheme === 'kiro' && /^\W*task/i.test(heading));
    while (section.parent && section.depth >= node.depth) section = section.parent;
    if (node.depth === 1 && !isTask) outline.title ??= heading;
    const entry = isTask ? addEntry(node, firstLine, headingEntries(section)[0]) : undefined;
    section = { heading, depth: node.depth, line, prose: [], parent: section, entry };
    outline.sections.push(section);
  };

  const findBoxes = (node: Nodes, container: Entry | undefined): void => {
    if (node.type === 'list') {
      for (const item of node.children) findBoxes(item, container);
    } else if (node.type === 'listItem') {
      const [first] = node.children;
      const [opening = ''] = first?.type === 'paragraph' ? sourceOf(first).split(DETAILS) : [];
      const firstLine = readFirstLine(opening.replace(/\s+/g, ' '));
      const entry = firstLine.hasBox ? addEntry(node, firstLine, container) : container;
      for (const child of node.children) findBoxes(child, entry);
    } else if (!EXAMPLE.test(sourceOf(node))) {
      for (const [index, source] of sourceOf(node).split('\n').entries()) {
        const line = (node.position?.start.line ?? 1) + index;
        if (TASK_LIKE.test(source) && line !== container?.line) outline.strayLines.push(line);
      }
    }
  };

  for (const block of blocks) {
    const source = sourceOf(block);
    if (block.type === 'code' && block.lang?.toLowerCase() === 'json')
      outline.json.push({ line: block.position?.start.line ?? 1, text: block.value });
    if (block.type === 'heading') openSection(block);
    if (block.type === 'heading' || block.type === 'thematicBreak' || /^\W*checkpoint/i.test(source))
      latest = undefined;
    if (block.type === 'thematicBreak' || source.startsWith('<!--')) continue;

    const around = headingEntries(section);
    for (const entry of around) entry.lastLine = block.position?.end.line ?? entry.lastLine;
    if (block.type === 'heading') continue;
    const count = outline.entries.length;
    findBoxes(block, around[0]);
    if (outline.entries.length > count) latest = outline.entries.at(-1);
    else if (around.length === 0) (latest?.notes ?? section.prose).push(source);
  }
  return outline;
}

export function sectionsAround(section: Section | undefined): Section[] {
  return section ? [section, ...sectionsAround(section.parent)] : [];
}

function headingEntries(section: Section): Entry[] {
  return sectionsAround(section).flatMap(({ entry }) => entry ?? []);
}
