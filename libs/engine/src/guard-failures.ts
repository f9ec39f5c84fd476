import { KIB, lastCharacters } from '#contracts';
import { withheldNotes } from '#contracts/task-environment';
import { currentStep } from './execution.js';
import type { ExecutionState } from './execution.js';

const OUTPUT_CHARACTERS = 16 * KIB;

export const MAX_FAILURES = 5;

export type GuardFailure = {
  executionId: string;
  hookName: string;
  status: string;
  error?: string;
  output: string;
};

export function failureOf(execution: ExecutionState): GuardFailure {
  const { stdout, stderr, withheldEnv } = currentStep(execution).output ?? {};
  const output = [stdout, stderr, ...withheldNotes(withheldEnv)]
    .flatMap((text) => (typeof text === 'string' && text !== '' ? tail(text) : []))
    .join('\n');
  const { trigger, status, error } = execution;
  return { executionId: trigger.executionId, hookName: trigger.hookName, status, error, output };
}

function tail(text: string): string {
  return text.length <= OUTPUT_CHARACTERS
    ? text
    : `[earlier output cut]\n${lastCharacters(text, OUTPUT_CHARACTERS)}`;
}

export function explainFailure({ hookName, status, error, output }: GuardFailure): string {
  const ending = status === 'failed' ? status : status === 'timed-out' ? 'timed out' : `was ${status}`;
  return `guard "${hookName}" ${ending} (${error})${output && `\n${output}`}`;
}
