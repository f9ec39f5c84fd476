import type { Paragraph, PhrasingContent, RootContent } from 'mdast';
import { toMarkdown } from 'mdast-util-to-markdown';
import type { Report, ReportedTask } from '#attention/api';
import { capitalised, costText, OTHER_ENDINGS, shortHash } from '#sdk/wording';
import type { WaitingTask } from '#tasks/api';
import { attentionText } from './attention.js';
import { brief } from './layout.js';
import { headline, NOTE_CHARACTERS, remainder, summary, TASKS_SHOWN, titleOf } from './report-outline.js';

type Line = PhrasingContent[];

const text = (value: string): PhrasingContent => ({ type: 'text', value });
const code = (value: string): PhrasingContent => ({ type: 'inlineCode', value });
const strong = (value: string): PhrasingContent => ({ type: 'strong', children: [text(value)] });
const paragraph = (children: Line): Paragraph => ({ type: 'paragraph', children });

/** The Markdown is built as a tree, so that what agents and issues wrote stays text. */
export function reportAsMarkdown(report: Report): string {
  const { needsYou, landed, inProgress, notStarted, counts } = report;
  const needs = needsYou.map((item) => [text(`${attentionText(item)} → `), code(item.command)]);
  const children: RootContent[] = [
    { type: 'heading', depth: 2, children: [text(headline(report))] },
    paragraph([text(summary(report).join(' '))]),
    ...list('Needs you', needs, counts.needsYou),
    ...list('Landed', landed.map(ending), counts.landed),
    ...OTHER_ENDINGS.flatMap((name) => list(capitalised(name), report[name].map(ending), counts[name])),
    ...list('In progress', waitLines(inProgress), counts.inProgress),
    ...list('Not started', waitLines(notStarted), counts.notStarted),
  ];
  return toMarkdown({ type: 'root', children }, { bullet: '-' }).trimEnd();
}

function ending(task: ReportedTask & { notes?: string[] }): Line {
  const { subject, commitHash, notes = [], reason = [] } = task;
  const [title, cost] = [titleOf(task), costText(task)];
  return [
    strong(subject),
    ...(title === undefined ? [] : [text(` ${brief(title)}`)]),
    ...(commitHash === undefined ? [] : [text(' '), code(shortHash(commitHash))]),
    ...(cost === undefined ? [] : [text(` ${cost}`)]),
    ...[notes, reason].flat().map((note) => text(` · ${brief(note, NOTE_CHARACTERS)}`)),
  ];
}

function waitLines(tasks: WaitingTask[]): Line[] {
  return tasks
    .slice(0, TASKS_SHOWN)
    .map(({ subject, waitingFor }) => [strong(subject), text(`: ${brief(waitingFor.text)}`)]);
}

function list(title: string, lines: Line[], count: number): RootContent[] {
  if (lines.length === 0) return [];
  const all = [...lines, ...remainder(lines.length, count).map((more) => [text(more)])];
  return [
    { type: 'heading', depth: 3, children: [text(title)] },
    {
      type: 'list',
      spread: false,
      children: all.map((line) => ({ type: 'listItem', children: [paragraph(line)] })),
    },
  ];
}
