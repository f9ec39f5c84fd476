import { readdirSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { collect } from '#sdk';
import type { Deployment } from '../harness/deployment.js';
import { until } from '../harness/until.js';
import type { Parcel } from './load.js';
import { PATIENCE_MS } from './system.js';
import { USER } from './user.js';
import type { Reading } from './user.js';

export interface Raw {
  position: number;
  time: string;
  type: string;
  subject?: string;
  stream?: string;
  data: Record<string, unknown>;
}

/** What the test itself knows of a run. */
export interface Known {
  /** The events that were acknowledged. */
  parcels: Parcel[];
  /** The ids of the tasks that were added. */
  tasks: string[];
  /** The periods in which no dispatcher process existed, in epoch milliseconds. */
  downtimes: [from: number, to: number][];
  /** The period in which the faults struck. The schedule was in force throughout. */
  period: [from: number, to: number];
  /** The configurations that the user saved, and the reports that they read. The last is from when all had ended. */
  saved: string[];
  readings: Reading[];
}

/** All that the checker judges a run by: the raw events, and what actions, agents and git left behind. */
export interface Evidence extends Known {
  events: Raw[];
  /** A line for each run of a command: its attempt, and its event's number. */
  trail: [attempt: string, n: string][];
  moved: string[];
  /** The messages of the events' hook, and of the schedule's. */
  tally: string[];
  ticks: string[];
  /** Each commit that the target has pointed to, oldest first. */
  tips: { commit: string; tree: string; isUsers?: boolean }[];
  /** The first-parent history of every one of `tips`, parents first, with the files that each commit changed. */
  history: { commit: string; parents: string[]; files: string[]; isUsers: boolean }[];
  /** The commits that the target holds in the end. */
  onTarget: string[];
  /** The trees on which the verify script passed. */
  passed: string[];
  /** A line for each agent that found a process of an earlier one, of the same task and role. */
  overlaps: string[];
  isRebuildEqual: boolean;
}

const AREAS = ['execution', 'action', 'parcel', 'task', 'session', 'schedule', 'attention', 'hook'];

export async function gather(hookline: Deployment, known: Known): Promise<Evidence> {
  const { api, repo } = hookline;
  const events = await Promise.all(
    AREAS.map(
      async (area): Promise<Raw[]> =>
        (await collect((page) => api.events.list({ ...page, type: `${area}:*` }))).items,
    ),
  );
  const messages = async (target: string) =>
    (await collect((page) => api.messages.list(target, page))).items.map(({ content }) => content);
  const tips = repo.git('reflog', '--format=%H %T %gn', 'main').split('\n').reverse();
  const log = repo.git(
    ...['log', '--reverse', '--topo-order', '--first-parent', '--name-only', '--format=#%H %P%n%cn'],
    ...tips.map((line) => line.slice(0, 40)),
  );

  return {
    ...known,
    events: events.flat().sort((a, b) => a.position - b.position),
    trail: repo.lines('trail').map((line) => line.split(' ') as [string, string]),
    moved: repo.has('out') ? readdirSync(repo.path('out')) : [],
    tally: await messages('tally'),
    ticks: await messages('ticks'),
    tips: tips.map((line) => ({
      commit: line.slice(0, 40),
      tree: line.slice(41, 81),
      isUsers: line.slice(82) === USER,
    })),
    history: log
      .split('#')
      .slice(1)
      .map((entry) => {
        const [head = '', committer, ...files] = entry.split('\n').filter(Boolean);
        const [commit = '', ...parents] = head.trim().split(' ');
        return { commit, parents, files, isUsers: committer === USER };
      }),
    onTarget: repo.git('rev-list', 'main').split('\n'),
    passed: repo.lines('../passed'),
    overlaps: repo.lines('../overlaps'),
    isRebuildEqual: await isRebuildEqual(hookline),
  };
}

async function isRebuildEqual(hookline: Deployment): Promise<boolean> {
  const { api } = hookline;
  const models = () =>
    Promise.all([
      hookline.executions(),
      collect(api.hooks.list),
      collect(api.tasks.list),
      collect(api.sessions.list),
      collect((page) => api.messages.list('tally', page)),
    ]);
  const live = await models();
  await until('the rebuild to start', api.history.startRebuild);
  await until('the rebuild', async () => (await api.history.latestRebuild()).status === 'done', PATIENCE_MS);
  return isDeepStrictEqual(await models(), live);
}
