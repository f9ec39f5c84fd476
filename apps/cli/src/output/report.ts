import type { Report, WaitingTask } from '#contracts';
import { attentionList } from './attention.js';
import { aligned, brief, section } from './layout.js';
import { paint } from './output.js';
import { costText, headline, remainder, summary, TASKS_SHOWN } from './report-outline.js';

const TITLE_CHARACTERS = 60;

export function reportAsText(report: Report): string {
  const { needsYou, landed, inProgress, notStarted, counts } = report;
  const landings = landed.map((task) => [
    task.subject,
    task.commitHash && paint.dim(task.commitHash.slice(0, 8)),
    task.subject.endsWith(task.title) ? undefined : brief(task.title, TITLE_CHARACTERS),
    costText(task),
  ]);
  return [
    [paint.bold(headline(report)), ...summary(report)].join('\n'),
    ...section(paint.yellow('Needs you'), attentionList(needsYou)),
    ...section(
      paint.green('Landed'),
      [aligned(landings), ...remainder(landed.length, counts.landed)].join('\n'),
    ),
    ...section(paint.cyan('In progress'), waits(inProgress, counts.inProgress)),
    ...section('Not started', waits(notStarted, counts.notStarted)),
  ].join('\n\n');
}

function waits(tasks: WaitingTask[], count: number): string {
  const rows = tasks
    .slice(0, TASKS_SHOWN)
    .map(({ subject, waitingFor }) => [subject, brief(waitingFor.text)]);
  return [aligned(rows), ...remainder(rows.length, count)].join('\n');
}
