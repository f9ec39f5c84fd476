import { field } from '#actions';
import {
  areaOf,
  BUILT_IN_SPELLINGS,
  canonicalType,
  EVENT_TYPE_PATTERN,
  GUARDED_AGENT_EVENTS,
  isAgentEvent,
  isBuiltInArea,
  isReserved,
  isTypoOf,
  MANUAL,
  nearest,
} from '#contracts';
import type { Path, SourceFile } from './source-file.js';

export const triggerList = field.list(field.word).refine((values) => values.length > 0, 'is missing');
export const timing = field.keyword(['after', 'before']);

const ALIASES = new Map([
  ['spec-status-change', 'spec:status-changed'],
  ['git-operation', 'git:*'],
  ['file-change', 'file:*'],
]);

const SPELLINGS = [...BUILT_IN_SPELLINGS.keys()];
export const KNOWN_TRIGGERS = [
  ...SPELLINGS,
  ...ALIASES.keys(),
  ...new Set(SPELLINGS.map((type) => `${areaOf(type)}:*`)),
];

export function readTrigger(file: SourceFile, written: string, path: Path): string[] {
  if (written.toLowerCase() === MANUAL) return [];
  const trigger = ALIASES.get(written.toLowerCase()) ?? canonicalType(written);
  if (KNOWN_TRIGGERS.includes(trigger) && !(isReserved(trigger) && trigger.includes('*'))) return [trigger];

  if (['schedule', 'scheduled', 'cron'].includes(trigger.toLowerCase())) {
    file.warn(
      path,
      `Hookline never emits "${written}" itself; to run at set times, replace "trigger" with a schedule, such as schedule: '0 2 * * *'`,
    );
    return [trigger];
  }

  const likely = nearest(trigger, KNOWN_TRIGGERS);
  const isSlip = likely !== undefined && isTypoOf(trigger, likely);
  const hint = likely === undefined ? '' : `; did you mean "${likely}"?`;
  if (isReserved(trigger)) {
    const exact = SPELLINGS.filter((type) => areaOf(type) === areaOf(trigger));
    const choices =
      exact.length > 0 ? `use one of: ${exact.join(', ')}` : 'use a trigger such as execution:failed';
    file.error(
      path,
      `"${written}" can never match, as only some of Hookline's own record can be a trigger, and never by a pattern; ${choices}`,
    );
  } else if (!EVENT_TYPE_PATTERN.test(trigger) || trigger.split('*').length > 4) {
    file.error(
      path,
      `"${written}" is not an event type or pattern${hint || '; write one such as task:submit or deploy:*, or a list of them'}`,
    );
  } else if (isSlip && isMeantAsBuiltIn(trigger, likely)) {
    file.error(path, `unknown trigger "${written}"${hint}`);
  } else if (isSlip || (isBuiltInArea(areaOf(trigger)) && !trigger.includes('*'))) {
    file.warn(path, `Hookline never emits "${written}" itself${hint}`);
  } else if (!/[:.*]/.test(trigger)) {
    // `submit`, `onSubmit` and `post-commit` have a verb of Hookline's, and no area.
    const verb = trigger.toLowerCase().replace(/^(on|pre|post)[-_]?/, '');
    const meant = SPELLINGS.find((type) => type.endsWith(`:${verb}`));
    if (meant) file.warn(path, `Hookline never emits "${written}" itself; did you mean "${meant}"?`);
  }
  return [trigger];
}

/** `mask:created` may be someone's own event, where `task:craeted` and `taks:created` are not. */
function isMeantAsBuiltIn(trigger: string, likely: string): boolean {
  const [area, intended] = [areaOf(trigger), areaOf(likely)];
  return (
    !/[:.]/.test(trigger) ||
    area.startsWith(intended) ||
    area.split('').sort().join() === intended.split('').sort().join()
  );
}

/** Hookline itself emits every event that such a trigger matches, and so knows its data. */
export function isLifecycleTrigger(trigger: string): boolean {
  if (isAgentEvent(trigger)) return true;
  return (
    KNOWN_TRIGGERS.includes(trigger) &&
    ['task', 'chain', 'session', 'message', 'execution'].includes(areaOf(trigger))
  );
}

/** Only a transition and some of an agent's events have a caller who waits, and can be told no. */
export function canBeGuarded(trigger: string): boolean {
  if (GUARDED_AGENT_EVENTS.includes(trigger)) return true;
  return (
    KNOWN_TRIGGERS.includes(trigger) && /^(task|chain):(?!(created|edited|landed|reverted)$)/.test(trigger)
  );
}
