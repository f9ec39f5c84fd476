import type { Report, ReportedTask } from '#attention/api';
import { capitalised, costText, OTHER_ENDINGS, shortHash } from '#sdk/wording';
import type { WaitingTask } from '#tasks/api';
import { attentionList } from './attention.js';
import { aligned, brief, section } from './layout.js';
import { paint } from './output.js';
import { headline, NOTE_CHARACTERS, remainder, summary, TASKS_SHOWN, titleOf } from './report-outline.js';

const TITLE_CHARACTERS = 60;

export function reportAsText(report: Report): string {
  const { needsYou, landed, inProgress, notStarted, counts } = report;
  return [
    [paint.bold(headline(report)), ...summary(report)].join('\n'),
    ...section(
      paint.yellow('Needs you'),
      [attentionList(needsYou), ...remainder(needsYou.length, counts.needsYou)].join('\n'),
    ),
    ...section(paint.green('Landed'), finishedLines(landed, counts.landed)),
    ...OTHER_ENDINGS.flatMap((list) => section(capitalised(list), finishedLines(report[list], counts[list]))),
    ...section(paint.cyan('In progress'), waitLines(inProgress, counts.inProgress)),
    ...section('Not started', waitLines(notStarted, counts.notStarted)),
  ].join('\n\n');
}

function finishedLines(tasks: (ReportedTask & { notes?: string[] })[], count: number): string {
  const rows = tasks.map((task) => [
    task.subject,
    task.commitHash && paint.dim(shortHash(task.commitHash)),
    brief(titleOf(task) ?? '', TITLE_CHARACTERS) || undefined,
    costText(task),
  ]);
  const lines = aligned(rows).split('\n');
  const withNotes = tasks.flatMap(({ notes = [], reason = [] }, index) => [
    lines[index],
    ...[notes, reason].flat().map((note) => `  ${brief(note, NOTE_CHARACTERS)}`),
  ]);
  return [...withNotes, ...remainder(tasks.length, count)].join('\n');
}

function waitLines(tasks: WaitingTask[], count: number): string {
  const rows = tasks
    .slice(0, TASKS_SHOWN)
    .map(({ subject, waitingFor }) => [subject, brief(waitingFor.text)]);
  return [aligned(rows), ...remainder(rows.length, count)].join('\n');
}
