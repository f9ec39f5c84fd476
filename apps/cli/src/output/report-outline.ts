import type { Report, ReportedTask } from '#attention/api';
import { PAUSED, RUNNER_TROUBLE_WORDS } from '#contracts';
import { costText, counted, OTHER_ENDINGS } from '#sdk/wording';
import { when } from './layout.js';

export const TASKS_SHOWN = 10;
export const NOTE_CHARACTERS = 200;

export function headline({ counts }: Report): string {
  const { landed, needsYou, inProgress, notStarted, backlog } = counts;
  const others: [number, string][] = [
    ...OTHER_ENDINGS.map((list): [number, string] => [counts[list], list]),
    [inProgress, 'in progress'],
    [notStarted, 'not started'],
    [backlog, 'in the backlog'],
  ];
  return [
    `${landed} landed`,
    needsYou === 0 ? 'nothing needs you' : `${needsYou} ${needsYou === 1 ? 'needs' : 'need'} you`,
    ...others.flatMap(([count, words]) => (count > 0 ? `${count} ${words}` : [])),
  ].join(', ');
}

export function titleOf({ subject, title }: ReportedTask): string | undefined {
  return subject.endsWith(title) ? undefined : title;
}

export function summary(report: Report): string[] {
  const { since, paused, parked, costs, costIsPartial } = report;
  const roles = costs.byRole.flatMap((role) => (role.cost > 0 ? `${role.name} ${costText(role)}` : []));
  const total = costText(report);
  const spent =
    total === undefined
      ? costIsPartial
        ? 'the agents have reported no cost'
        : 'nothing was spent'
      : `the agents have cost ${total}${roles.length > 1 ? ` (${roles.join(', ')})` : ''}`;
  return [
    `Since ${when(since)?.slice(0, -':00'.length)}, ${spent}.`,
    ...(paused ? [`${PAUSED}.`] : []),
    ...parked.map(
      ({ runner, cause, until, sessions }) =>
        `Runner ${runner} ${RUNNER_TROUBLE_WORDS[cause]}, with ${counted(sessions, 'session')} parked until ${when(until)}.`,
    ),
  ];
}

export function remainder(shown: number, count: number): string[] {
  return count > shown ? [`and ${count - shown} more`] : [];
}
