import { areaOf, isTypoOf, messageOf } from '#contracts';
import type { JsonObject } from '#contracts';
import { EVENT_FIELDS } from '#contracts/event-fields';
import { describeUnknown, findUnknown, parseTemplate } from '#templates';
import type { Path, SourceFile } from './source-file.js';

export interface Scope {
  secrets: string[];
  steps: string[];
  /** Every trigger is one of Hookline's own events, so all keys of the event's data are known. */
  isDataKnown: boolean;
  /** The action is recorded, so a secret in it would be masked. */
  masksSecrets?: boolean;
}

const CHECKED_AREAS = [
  'task',
  'chain',
  'session',
  'question',
  'message',
  'attention',
  'execution',
  'agent',
  'schedule',
];

/** The keys in the data of Hookline's own events, beside the standard variables. */
const BUILT_IN_DATA = [
  ...[...EVENT_FIELDS].flatMap(([type, fields]) => (CHECKED_AREAS.includes(areaOf(type)) ? fields : [])),
  ...['firstCompletion', 'result', 'cycle', 'hook', 'diagnostics'],
];

const STEP_OUTPUTS = { stdout: '', stderr: '', exitCode: 0, sessionId: '', answer: '', text: '' };

export function checkTemplates(file: SourceFile, value: unknown, path: Path, scope: Scope): void {
  if (typeof value === 'object' && value !== null) {
    for (const [key, item] of Object.entries(value)) {
      checkTemplates(file, item, [...path, Array.isArray(value) ? Number(key) : key], scope);
    }
  }
  if (typeof value !== 'string' || !/[{\0]/.test(value)) return;
  try {
    const { placeholders } = parseTemplate(value);
    const names = (isSingle: boolean): Set<string> =>
      new Set(
        placeholders.flatMap(({ name, single, scoped }) => (single === isSingle && !scoped ? name : [])),
      );
    for (const name of names(false)) checkVariable(file, name, path, scope);
    for (const name of names(true)) {
      const likely = findUnknown(name, {})?.likely;
      // `${USER}` belongs to the shell, and a short name is one typo away from too many others to guess.
      if (likely !== undefined && name.length > 4 && isTypoOf(name, likely) && !value.includes(`\${${name}}`))
        file.warn(path, `{${name}} is no variable, and stays as it is; did you mean {${likely}}?`);
    }
  } catch (error) {
    file.error(path, messageOf(error));
  }
}

/** An emitted event may hold any key, so an unknown name is an error only where it is surely a mistake. */
export function checkVariable(file: SourceFile, name: string, path: Path, scope: Scope, part?: 'key'): void {
  const variables: JsonObject = {
    ...Object.fromEntries(BUILT_IN_DATA.map((key) => [key, ''])),
    secrets: Object.fromEntries(scope.secrets.map((secret) => [secret, ''])),
    steps: Object.fromEntries(scope.steps.map((id) => [id, STEP_OUTPUTS])),
  };
  const unknown = findUnknown(name, variables);
  if (!unknown) {
    if (scope.masksSecrets && name.startsWith('secrets.')) {
      file.warn(path, `this action is kept in the history, so it gets "***" in place of ${name}`, part);
    }
    return;
  }

  const { likely } = unknown;
  const isSlip = likely !== undefined && isTypoOf(unknown.name, likely);
  const isClosed = /^(secrets|steps)\.[^.]+$/.test(unknown.name);
  if (isClosed || (isSlip && scope.isDataKnown)) file.error(path, describeUnknown(unknown), part);
  else if (isSlip || scope.isDataKnown) file.warn(path, describeUnknown(unknown), part);
}
