import { shortened, UNDER_WAY } from '#contracts';
import type { TranscriptEntry } from '#sessions/api';
import type { WaitingFor, WaitingTask } from '#tasks/api';
import type { WorkflowDetail } from '#workflows/api';

const ACTION_CHARACTERS = 200;

/** These waits end only when other work moves, or a person acts. */
const PASSIVE: WaitingFor['kind'][] = ['dependency', 'chain', 'workflow', 'place', 'resume', 'start'];
const TAKES_NO_PLACE: WaitingFor['kind'][] = ['question', 'approval', 'dependency', 'chain', 'taken'];

/** `limit` is that of `autostart`. */
export function goesOnByItself(tasks: WaitingTask[], workflows: WorkflowDetail[], limit = 0): boolean {
  const placesTaken = tasks.filter(
    ({ status, waitingFor }) => UNDER_WAY.includes(status) && !TAKES_NO_PLACE.includes(waitingFor.kind),
  ).length;
  return (
    workflows.some(({ waiting }) => waiting && !waiting.needsPerson && waiting.for !== 'chains') ||
    tasks.some(({ waitingFor: { kind, needsPerson } }) =>
      kind === 'place' ? placesTaken < limit : !needsPerson && !PASSIVE.includes(kind),
    )
  );
}

/** The tasks on a chain's branch all wait for the same thing, so the last to join stands for them. */
export function withOneOfEachBranch(tasks: WaitingTask[]): WaitingTask[] {
  const isCollected = ({ isJoined, waitingFor }: WaitingTask): boolean =>
    isJoined === true && waitingFor.kind === 'chain';
  const collected = tasks.filter(isCollected).sort((a, b) => a.updatedAt.localeCompare(b.updatedAt));
  const last = new Map(collected.map((task) => [task.chainId, task]));
  return tasks.filter((task) => !isCollected(task) || last.get(task.chainId) === task);
}

export function lastActionIn(entries: TranscriptEntry[]): TranscriptEntry | undefined {
  const entry = entries.findLast(
    ({ kind, text }) => kind !== 'prompt' && kind !== 'result' && text.trim() !== '',
  );
  if (!entry) return undefined;
  // A program's output is read from its end, and a tool's call or a model's words from their start.
  const line =
    entry.text
      .trim()
      .split('\n')
      .at(entry.kind.startsWith('std') ? -1 : 0) ?? '';
  return { ...entry, text: shortened(line, ACTION_CHARACTERS) };
}
