import { readdirSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { collect } from '#sdk';
import type { Deployment } from '../harness/deployment.js';
import { until } from '../harness/until.js';
import type { Parcel } from './load.js';

/**
 * Judges a run by what the sender was told, the raw events, and what the actions left behind. It uses none of
 * Hookline's rules. Each check yields a sentence for each violation.
 */

interface Raw {
  type: string;
  subject?: string;
  stream?: string;
  data: Record<string, unknown>;
}

const ENDING = /^execution:(succeeded|failed|timed-out|interrupted|cancelled)$/;

export async function violations(hookline: Deployment, parcels: Parcel[]): Promise<string[]> {
  const { api, repo } = hookline;
  const history = await Promise.all(
    ['execution:*', 'action:*', 'parcel:*'].map(
      async (type): Promise<Raw[]> => (await collect((page) => api.events.list({ ...page, type }))).items,
    ),
  );
  const [executions = [], actions = [], sent = []] = history;
  const tally = (await collect((page) => api.messages.list('tally', page))).items.map(
    ({ content }) => content,
  );
  const delivered = sent.filter(({ type }) => type === 'parcel:delivered').map(({ data }) => String(data.n));
  const even = parcels.filter(({ n }) => n % 2 === 0).map(({ n }) => String(n));
  const trail = repo.lines('trail').map((line) => line.split(' ') as [attempt: string, n: string]);

  return [
    ...onceEach(
      'event',
      parcels.map(({ id }) => id),
      sent.flatMap(({ type, data }) => (type === 'parcel:sent' ? `parcel-${String(data.n)}` : [])),
    ),
    ...oneExecutionEach(parcels, executions),
    ...attempts(
      trail.map(([attempt]) => attempt),
      actions,
      executions,
    ),
    ...onceEach('moved file', even, repo.has('out') ? readdirSync(repo.path('out')) : []),
    ...onceEach('message', even, tally),
    ...onceEach('emitted event', even, delivered),
    ...inOrder('messages', parcels, tally),
    ...inOrder('commands', parcels, settledRuns(trail, executions)),
    ...(await rebuildDiffers(hookline)),
  ];
}

function* onceEach(what: string, expected: string[], found: string[]) {
  const counts = new Map(expected.map((key) => [key, 0]));
  for (const key of found) counts.set(key, (counts.get(key) ?? 0) + 1);
  const wanted = new Set(expected);
  for (const [key, count] of counts) {
    if (!wanted.has(key)) yield `${what} ${key} should not exist`;
    else if (count !== 1) yield `${what} ${key} exists ${count} times`;
  }
}

function* oneExecutionEach(parcels: Parcel[], executions: Raw[]) {
  const starts = executions.filter(({ type }) => type === 'execution:triggered');
  yield* onceEach(
    'execution',
    parcels.flatMap(({ id, n }) => [`trail for ${id}`, ...(n % 2 === 0 ? [`deliver for ${id}`] : [])]),
    starts.map(({ data }) => `${String(data.hookName)} for ${String(data.eventId)}`),
  );
  const latest = new Map(executions.map(({ stream, type }) => [stream, type]));
  for (const [stream, type] of latest) if (!ENDING.test(type)) yield `${stream} has not ended`;
}

/** A claimed attempt may never have begun, but one that ran was claimed, and one that succeeded ran. */
function* attempts(ran: string[], actions: Raw[], executions: Raw[]) {
  const claims = actions.flatMap(({ type, stream, data }) =>
    type === 'action:claimed' ? `${stream}/${String(data.action)}/${String(data.attempt)}` : [],
  );
  yield* onceEach('claim', claims, claims);
  yield* onceEach('run of attempt', ran, ran);
  const [claimed, run] = [new Set(claims), new Set(ran)];
  for (const attempt of run) if (!claimed.has(attempt)) yield `${attempt} ran without a claim`;
  for (const attempt of successes(executions))
    if (!run.has(attempt)) yield `${attempt} succeeded without running`;
}

function successes(executions: Raw[]): string[] {
  return executions.flatMap(({ type, stream, data }) =>
    type === 'execution:succeeded' && data.hookName === 'trail'
      ? `${stream}/0/${(data.result as { attempt: number }).attempt}`
      : [],
  );
}

/** An attempt whose worker was frozen and given up on may leave its line late, even if its result then counts. */
function settledRuns(trail: [attempt: string, n: string][], executions: Raw[]): string[] {
  const givenUp = new Set(
    executions.flatMap(({ type, stream }) => (type === 'execution:interrupted' ? stream : [])),
  );
  const succeeded = new Set(successes(executions.filter(({ stream }) => !givenUp.has(stream))));
  return trail.flatMap(([attempt, n]) => (succeeded.has(attempt) ? n : []));
}

function* inOrder(what: string, parcels: Parcel[], numbers: string[]) {
  const subjects = new Map(parcels.map(({ n, subject }) => [n, subject]));
  const latest = new Map<string | undefined, number>();
  for (const n of numbers.map(Number)) {
    const subject = subjects.get(n);
    const before = latest.get(subject) ?? -1;
    if (n < before) yield `the ${what} of ${subject} have ${n} after ${before}`;
    latest.set(subject, n);
  }
}

async function rebuildDiffers(hookline: Deployment): Promise<string[]> {
  const { api } = hookline;
  const models = () =>
    Promise.all([
      hookline.executions(),
      collect(api.hooks.list),
      collect((page) => api.messages.list('tally', page)),
    ]);
  const live = await models();
  await until('the rebuild to start', api.history.startRebuild);
  await until('the rebuild', async () => (await api.history.latestRebuild()).status === 'done');
  return isDeepStrictEqual(await models(), live) ? [] : ['the rebuilt read models differ from the live ones'];
}
