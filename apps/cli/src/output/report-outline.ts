import { describeCost, PAUSED } from '#contracts';
import type { CostShare, Report } from '#contracts';
import { counted, when } from './layout.js';

/** What the report says, in the terminal and in Markdown alike. */

/** How many tasks that need nobody are named in each list. */
export const TASKS_SHOWN = 10;

export function headline({ counts: { landed, needsYou, inProgress, notStarted } }: Report): string {
  return [
    `${landed} landed`,
    needsYou === 0 ? 'nothing needs you' : `${needsYou} ${needsYou === 1 ? 'needs' : 'need'} you`,
    ...(inProgress > 0 ? [`${inProgress} in progress`] : []),
    ...(notStarted > 0 ? [`${notStarted} not started`] : []),
  ].join(', ');
}

export function costText({ cost, costIsPartial }: Omit<CostShare, 'name'>): string | undefined {
  return describeCost({ usd: cost, atLeast: costIsPartial });
}

/** The sentences under the headline. */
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
      ({ runner, until, sessions }) =>
        `Runner ${runner} is at its usage limit until ${when(until)}, with ${counted(sessions, 'session')} parked.`,
    ),
  ];
}

/** The last line of a list that was cut. */
export function remainder(shown: number, count: number): string[] {
  return count > shown ? [`and ${count - shown} more`] : [];
}
