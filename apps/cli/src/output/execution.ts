import type { JsonObject } from '#contracts';
import type { ActionRun, Execution } from '#engine/api';
import { brief, compact, details, duration, indented, status, table, when } from './layout.js';
import { paint, plain } from './output.js';

const MARKS: Partial<Record<string, string>> = {
  succeeded: paint.green('✓'),
  running: paint.cyan('▸'),
  queued: '·',
  skipped: '-',
};
const FAILURE_LINES = 20;

export function executionTable(executions: Execution[]): string {
  return table(executions, {
    EXECUTION: ({ executionId }) => executionId,
    TIME: ({ triggeredAt }) => when(triggeredAt),
    HOOK: ({ hookName, replayOf }) => (replayOf === undefined ? hookName : `${hookName} (replay)`),
    SUBJECT: ({ subject }) => subject,
    STATUS: (execution) => status(execution.status),
    TOOK: (execution) => duration(execution.duration),
    NOTE: (execution) => brief(execution.waiting ?? execution.error ?? debounced(execution)),
  });
}

export function executionDetail(execution: Execution): string {
  const head = details({
    execution: execution.executionId,
    hook: execution.hookName,
    event: `${execution.eventType} ${execution.eventId}`,
    'replay of': execution.replayOf,
    subject: execution.subject,
    status: status(execution.status),
    waiting: execution.waiting,
    note: debounced(execution),
    error: execution.error && plain(execution.error),
    triggered: when(execution.triggeredAt),
    took: duration(execution.duration),
    delayed: execution.rateLimitDelay && `${duration(execution.rateLimitDelay)}, by its hook's rate limit`,
    depth: execution.chainDepth || undefined,
  });
  const actions = execution.actions.flatMap((action) => [actionLine(action), ...outputLines(action.output)]);
  return [head, '', ...actions].join('\n');
}

export function executionProgress({
  hookName,
  status: word,
  waiting,
  error,
  duration: ms,
  actions,
  supersededBy,
}: Execution): string {
  const state = waiting === undefined ? status(word) : `${status('waiting')}: ${waiting}`;
  const head = `${mark(word)} ${paint.bold(hookName)}  ${state}${ms === undefined ? '' : paint.dim(`  ${duration(ms)}`)}`;
  if (word === 'skipped') return `${head}\n${indented(error ?? debounced({ supersededBy }) ?? '')}`;
  const lines = actions.flatMap((action) => [
    `  ${actionLine(action)}`,
    ...(action.error === undefined ? [] : outputLines(action.output, 6).slice(-FAILURE_LINES)),
  ]);
  return [head, ...lines].join('\n');
}

function debounced({ supersededBy }: Pick<Execution, 'supersededBy'>): string | undefined {
  return supersededBy && `debounced: event ${supersededBy} took its place`;
}

function outputLines(output: JsonObject = {}, depth = 4): string[] {
  const { answer, text, stdout, stderr, stack, exitCode: _, truncated: __, ...rest } = output;
  const texts = [answer, text, stdout, stderr, stack, compact(rest)].flatMap((each) =>
    typeof each === 'string' && each !== '' ? each : [],
  );
  return texts.flatMap((each) => indented(each, depth).split('\n'));
}

function actionLine({ type, id, status: word, attempts, error, skipReason }: ActionRun): string {
  const notes = [
    attempts > 1 ? `${attempts} attempts` : undefined,
    word === 'skipped' ? brief(`not run${skipReason ? `: ${skipReason}` : ''}`, 400) : brief(error, 400),
  ];
  return [
    `${mark(word)} ${id === undefined ? type : `${id} (${type})`}`,
    ...notes.flatMap((note) => note ?? []),
  ].join('  ');
}

function mark(word: string): string {
  return MARKS[word] ?? paint.red('✗');
}
