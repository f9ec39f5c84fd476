import type { Evidence } from './evidence.js';
import { onceEach } from './once-each.js';
import type { Reading } from './user.js';

/** The checks that the report is true, and that only a person changes the rules. */

const FINISHED = ['landed', 'reverted', 'unchanged', 'cancelled', 'done', 'backlog'] as const;

export function* promiseViolations(evidence: Evidence) {
  for (const reading of evidence.readings) yield* trueReport(reading);
  yield* allWorkReported(evidence);
  yield* onlyTheUsersRules(evidence);
}

/** Only the user takes work off the target, and never while they read the report. */
function* trueReport({ report, tasks, before, after }: Reading) {
  const listed = [
    ...[...FINISHED, 'inProgress' as const, 'notStarted' as const].flatMap((list) =>
      report[list].map(({ subject }) => subject),
    ),
    ...new Set(report.needsYou.flatMap(({ taskId }) => taskId ?? [])),
  ];
  // A report that says the read models are behind may leave out tasks.
  const isWhole = !report.needsYou.some(({ subject }) => subject === 'event-store');
  yield* onceEach(
    'place in the report of task',
    [...new Set([...(isWhole ? tasks : []), ...listed])],
    listed,
  );
  for (const list of FINISHED)
    for (const { subject } of report[list]) {
      if (list === 'landed' ? !after.includes(`work-${subject}`) : before.includes(`work-${subject}`))
        yield `task ${subject} was reported as ${list}, and the target ${list === 'landed' ? 'lacked' : 'held'} its work`;
    }
}

/** When all has ended, the landed tasks are those whose work the target has, each with a commit that is on it. */
function* allWorkReported({ readings, onTarget }: Evidence) {
  const { report, after = [] } = readings.at(-1) ?? {};
  const landed = report?.landed ?? [];
  for (const id of after.flatMap((file) => /^work-(.*)/.exec(file)?.[1] ?? []))
    if (!landed.some(({ subject }) => subject === id))
      yield `task ${id} is on the target, and not reported as landed`;
  for (const { subject, commitHash = '' } of landed)
    if (!onTarget.includes(commitHash))
      yield `task ${subject} is reported with a commit that is not on the target`;
}

/** After the start, the only change to the definitions is a configuration that the user saved, and never an older one. */
function* onlyTheUsersRules({ events, saved, period: [began] }: Evidence) {
  const limits = saved.map(
    (text) => (JSON.parse(text) as { limits: { rejections: number } }).limits.rejections,
  );
  let latest = 0;
  for (const { type, time, data } of events) {
    if (Date.parse(time) < began) continue;
    if (/^hook:(defined|removed|template-)/.test(type)) yield `the definitions changed by ${type}`;
    if (
      type === 'hook:file-taken' &&
      !saved.includes((data.content as { text: string } | undefined)?.text ?? '')
    )
      yield `${String(data.path)} went into force as the user had not saved it`;
    if (type !== 'hook:configured') continue;
    const { limits: taken, landing } = data.config as {
      limits: { rejections: number };
      landing?: { verify: unknown[] };
    };
    if (!limits.includes(taken.rejections) || landing?.verify.length !== 1)
      yield 'a configuration went into force that the user had not saved';
    if (taken.rejections < latest) yield 'an older configuration went back into force';
    latest = taken.rejections;
  }
}
