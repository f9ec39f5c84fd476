import { z } from 'zod';
import { field } from '#actions';
import { ATTEMPT_STATUSES, canonicalStatus, NAME, suggestion, TASK_STATUSES, TOOL_KINDS } from '#contracts';
import { INVOKES } from '../command-pattern.js';
import { BOARD_STATUSES, hasWildcard } from '../conditions.js';
import { checkPath } from './path-checks.js';
import type { Path, SourceFile } from './source-file.js';
import { checkVariable } from './template-checks.js';

const { list, word } = field;

const STEP_STATUS = /^steps\.[^.]+\.status$/;
const STEP_STATUSES: string[] = [...ATTEMPT_STATUSES, 'skipped'];

const pattern = word.pipe(z.string().max(1000, 'is over the limit of 1000 characters'));

export const conditions = z.record(
  word,
  list(pattern).refine((values) => values.length > 0, 'needs a value to match'),
);

/** A condition that can never hold would disable its hook silently, and a disabled guard refuses nothing. */
export function checkConditions(
  file: SourceFile,
  when: Record<string, string[]>,
  path: Path,
  isDataKnown: boolean,
  steps: string[] = [],
): void {
  for (const [name, patterns] of Object.entries(when)) {
    if (name !== INVOKES)
      checkVariable(file, name, [...path, name], { isDataKnown, secrets: [], steps }, 'key');
    if (name === 'fileName') checkPath(file, patterns, [...path, name]);
    if (!isDataKnown && !STEP_STATUS.test(name)) continue;
    if (name === 'task.worktree')
      file.warn(
        [...path, name],
        `"${name}" has no value until an action runs, so no condition can see it`,
        'key',
      );
    for (const [index, pattern] of patterns.entries()) {
      const obstacle = hasWildcard(pattern) ? undefined : whyNeverEqual(name, pattern.replace(/^!/, ''));
      if (obstacle) file.warn([...path, name, index], `"${name}" is never ${obstacle}`);
    }
  }
}

function whyNeverEqual(name: string, value: string): string | undefined {
  if (BOARD_STATUSES.includes(name) && !TASK_STATUSES.some((status) => status === canonicalStatus(value)))
    return `"${value}"${suggestion(value, TASK_STATUSES)}`;
  if (name === 'tool' && !TOOL_KINDS.some((kind) => kind === value))
    return `"${value}", but one of ${TOOL_KINDS.join(', ')}; the CLI's own name for a tool is toolName`;
  if (STEP_STATUS.test(name) && !STEP_STATUSES.includes(value))
    return `"${value}"; expected one of: ${STEP_STATUSES.join(', ')}`;
  if (['taskId', 'chainId'].includes(name) && !NAME.test(value))
    return `"${value}", which cannot be an id; write several as [a, b], and a task's chain as chainId`;
  return undefined;
}
