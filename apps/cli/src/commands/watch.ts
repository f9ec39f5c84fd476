import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import logUpdate from 'log-update';
import type { Activity } from '#attention/api';
import { collect, connect } from '#sdk';
import type { Hookline } from '#sdk';
import { activityLines, activityScreen, activitySummary } from '../output/activity.js';
import { brief, when } from '../output/layout.js';
import type { Output } from '../output/output.js';
import { outputOf } from './command.js';
import { reconnecting } from './reconnecting.js';

/** An agent's actions publish no event to wait for. */
const POLL_MS = 1000;
/** Work passes between services with short gaps, so one idle look proves nothing. */
const IDLE_LOOKS = 3;
const NEEDS_PERSON = 3;

const ENDINGS = ['task:landed', 'task:completed', 'task:cancelled', 'task:reverted'];

export function addWatchCommand(program: Command): void {
  program
    .command('watch')
    .description('follow the tasks under way, the merge queue, and what needs you')
    .option(
      '--until-idle',
      `end when nothing is left to do; exit ${NEEDS_PERSON} if a person is needed, else 0`,
    )
    .action(async ({ untilIdle }: { untilIdle?: boolean }, command: Command) => {
      const output = outputOf(command);
      const show = output.isLive ? onScreen : asLines(output);
      let activity = await connect().activity();
      show(activity, []);
      for (let idleLooks = 0; !untilIdle || idleLooks < IDLE_LOOKS;) {
        await sleep(POLL_MS);
        const { position } = activity;
        const news = await reconnecting(output, (hookline) => newsSince(hookline, position));
        ({ activity } = news);
        show(activity, news.ended);
        idleLooks = activity.isIdle && activity.position === position ? idleLooks + 1 : 0;
      }
      const { needsYou, underWay, notStarted } = activity;
      if (needsYou.length + underWay.length + notStarted > 0) process.exitCode = NEEDS_PERSON;
      if (!output.isLive) output.text(`Nothing more goes on by itself: ${activitySummary(activity)}.`);
    });
}

async function newsSince(
  hookline: Hookline,
  position: number,
): Promise<{ activity: Activity; ended: string[] }> {
  const activity = await hookline.activity();
  const { items } = await collect((page) =>
    hookline.events.list({ ...page, after: page.after ?? String(position), type: 'task:*' }),
  );
  const endings = items.filter(
    (event) => event.position <= activity.position && ENDINGS.includes(event.type),
  );
  // A task that lands is completed too, and is named once.
  const ended = endings
    .filter(
      ({ type, subject }, index) => type !== 'task:completed' || endings[index - 1]?.subject !== subject,
    )
    .map(({ time, subject, type }) => `${when(time)}  ${brief(subject)}  ${type.slice('task:'.length)}`);
  return { activity, ended };
}

type Show = (activity: Activity, ended: string[]) => void;

const onScreen: Show = (activity, ended) => {
  if (ended.length > 0) logUpdate.persist(ended.join('\n'));
  // A terminal that does not know its size gives 0.
  logUpdate(
    activityScreen(activity, { columns: process.stdout.columns || 80, rows: process.stdout.rows || 24 }),
  );
};

function asLines(output: Output): Show {
  let printed: Map<string, string> | undefined;
  return (activity, ended) => {
    const lines = activityLines(activity);
    const time = when(new Date().toISOString());
    const fresh = [...lines].flatMap(([key, line]) => (printed?.has(key) ? [] : `${time}  ${line}`));
    const news = [...(printed ? [] : [`${time}  ${activitySummary(activity)}`]), ...ended, ...fresh];
    if (news.length > 0) output.result(activity, () => news.join('\n'));
    printed = lines;
  };
}
