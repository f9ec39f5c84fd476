import type { Evidence, Raw } from './evidence.js';
import { TICK_MS } from './load.js';
import type { Parcel } from './load.js';
import { onceEach } from './once-each.js';
import { promiseViolations } from './promise-checks.js';
import { taskViolations } from './task-checks.js';

/** Judges a run by its evidence. It uses none of Hookline's rules. Each check yields a sentence for each violation. */

const ENDING = /^execution:(succeeded|failed|timed-out|interrupted|cancelled|skipped)$/;

export function violations(evidence: Evidence): string[] {
  const { events, parcels, trail, tally } = evidence;
  const [executions = [], actions = [], sent = []] = ['execution:', 'action:', 'parcel:'].map((area) =>
    events.filter(({ type }) => type.replace('@', '').startsWith(area)),
  );
  const delivered = sent.filter(({ type }) => type === 'parcel:delivered').map(({ data }) => String(data.n));
  const even = parcels.filter(({ n }) => n % 2 === 0).map(({ n }) => String(n));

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
    ...onceEach('moved file', even, evidence.moved),
    ...onceEach('message', even, tally),
    ...onceEach('emitted event', even, delivered),
    ...inOrder('messages', parcels, tally),
    ...inOrder('commands', parcels, settledRuns(trail, executions)),
    ...dueTimes(evidence),
    ...taskViolations(evidence),
    ...promiseViolations(evidence),
    ...(evidence.isRebuildEqual ? [] : ['the rebuilt read models differ from the live ones']),
  ];
}

function* oneExecutionEach(parcels: Parcel[], executions: Raw[]) {
  const starts = executions.filter(
    ({ type, data }) => type === '@execution:triggered' && data.eventType === 'parcel:sent',
  );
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
    type === '@action:claimed' ? `${stream}/${String(data.action)}/${String(data.attempt)}` : [],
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

/** Each time of the schedule has one event and one message. Only a time at which Hookline was down may have none. */
function* dueTimes({ events, ticks, downtimes, period: [from, to] }: Evidence) {
  const fired = events.flatMap(({ type, data }) => (type === 'schedule:due' ? String(data.scheduledAt) : []));
  // A dispatcher looks at its schedules two seconds after it starts, and records only the latest time that it missed.
  const wasDown = (time: number) =>
    downtimes.some(([down, up]) => time > down - 3 * TICK_MS && time < up + 2 * TICK_MS);
  const due = new Set(fired.filter((time) => Date.parse(time) % TICK_MS === 0));
  for (let time = Math.ceil(from / TICK_MS) * TICK_MS; time <= to; time += TICK_MS)
    if (!wasDown(time)) due.add(new Date(time).toISOString());
  yield* onceEach('due time', [...due], fired);
  // The hook is turned off after the period, which may come just before the event of a later time.
  const answered = fired.filter((time) => Date.parse(time) <= to || ticks.includes(time));
  yield* onceEach('run for due time', answered, ticks);
}
