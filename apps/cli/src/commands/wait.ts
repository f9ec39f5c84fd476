import { Option } from 'commander';
import { formatDiagnostic, isUnfinished } from '#contracts';
import type { Diagnostic } from '#contracts';
import type { EventProgress, Execution, Receipt } from '#engine/api';
import { setting } from '#workspace';
import { executionProgress } from '../output/execution.js';
import { plain } from '../output/output.js';
import type { Output } from '../output/output.js';
import { reconnecting } from './reconnecting.js';

const BROKEN_FILE = 'A file has an error, so the hooks now in it are not in force:';

export function waitOption(): Option {
  return new Option('--wait', 'show its hooks as they run, and exit 1 if one fails');
}

export async function printOutcome(
  output: Output,
  answer: object,
  headline: string,
  events: Receipt[],
  wait = false,
): Promise<void> {
  if (!mayWait(output, wait)) {
    output.result(answer, () => headline);
    return;
  }
  output.text(headline);
  const executions = await followHooks(output, events);
  const diagnostics = await hookFileErrors(output);
  const errors = diagnostics.map((each) => `\n  ${plain(formatDiagnostic(each))}`).join('');
  if (executions.length === 0)
    output.text(errors ? `No hook matched. ${BROKEN_FILE}${errors}` : 'No hook matched.');
  else if (errors) output.note(`warning: ${BROKEN_FILE}${errors}`);
  if (output.json) output.result({ ...answer, executions, ...(errors && { diagnostics }) }, () => '');
}

async function hookFileErrors(output: Output): Promise<Diagnostic[]> {
  const { items } = await reconnecting(output, ({ events }) =>
    events.list({ type: 'hook:checked', records: true, order: 'desc', limit: 1 }),
  );
  return ((items[0]?.data.diagnostics ?? []) as Diagnostic[]).filter(
    ({ severity, file }) => severity === 'error' && !/\/workflow(s|-templates)\//i.test(file),
  );
}

export function mayWait(output: Output, isAsked = false): boolean {
  const isScoped = setting('CAUSE') !== undefined || setting('TOKEN')?.startsWith('hls_');
  if (isAsked && isScoped)
    output.note('Not waiting: inside a hook or a session, these hooks may be queued behind the caller.');
  return isAsked && !isScoped;
}

export async function followHooks(output: Output, events: Pick<Receipt, 'id'>[]): Promise<Execution[]> {
  const live = output.isLive
    ? (await import('log-update')).createLogUpdate(process.stdout, { showCursor: true })
    : undefined;
  const said = new Set<string>();
  const sayOnce = (key: string, say: () => void): void => {
    if (!said.has(key)) say();
    said.add(key);
  };

  for (let progress: (EventProgress & { revision: string })[] = []; ;) {
    // Only the request about the first unfinished event waits for a change, or each would hold up the others' news.
    const first = progress.findIndex((each) => !hasEnded(each));
    const revision = progress[first]?.revision;
    progress = await reconnecting(output, (hookline) =>
      Promise.all(
        events.map(({ id }, index) => hookline.events.progress(id, index === first ? revision : undefined)),
      ),
    );
    const executions = progress.flatMap(({ items }) => items);
    const unfinished = executions.filter(({ status }) => isUnfinished(status));

    for (const execution of executions.filter((each) => !unfinished.includes(each))) {
      sayOnce(execution.executionId, () => {
        live?.clear();
        output.text(executionProgress(execution));
      });
    }
    if (progress.every(hasEnded)) {
      if (executions.some(({ status, supersededBy }) => status !== 'succeeded' && supersededBy === undefined))
        process.exitCode = 1;
      return executions;
    }

    const obstacles = progress.flatMap(({ waiting }) => waiting ?? []);
    if (live) {
      live([...new Set(obstacles), ...unfinished.map(executionProgress)].join('\n'));
    } else {
      // Waiting for a slot, or behind another hook, passes by itself and would only be noise in a log.
      const lasting = unfinished.flatMap(({ waiting = [], waitingCode }) =>
        waitingCode === 'slot' || waitingCode === 'order' ? [] : waiting,
      );
      for (const reason of [...obstacles, ...lasting])
        sayOnce(reason, output.note.bind(output, `Waiting: ${reason}`));
    }
  }
}

function hasEnded({ dispatched, items }: EventProgress): boolean {
  return dispatched && !items.some(({ status }) => isUnfinished(status));
}
