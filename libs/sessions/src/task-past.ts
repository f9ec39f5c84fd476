import type { TaskDetail } from '#attention/api';
import { isJsonObject, shortened } from '#contracts';
import type { Continuation } from '#contracts';
import type { Finding } from '#contracts/findings';
import { describeAccess } from '#contracts/sandbox';
import type { Access } from '#contracts/sandbox';
import type { Change } from '#history/api';
import type { Session } from './api/views.js';

/** What a task's history means to the next agent that works on it. */

const CALLS_CHARACTERS = 300;

/** The changes since the task was last started or reopened, that one included. What came before them is settled. */
export function currentRound(changes: Change[]): Change[] {
  const start = changes.findLastIndex(({ type }) => type === 'task:started' || type === 'task:reopened');
  return changes.slice(Math.max(start, 0));
}

export function isRejection({ type, rejectionLimit }: Change): boolean {
  return type === 'task:rejected' || rejectionLimit !== undefined;
}

export function submissionsIn(changes: Change[]): Change[] {
  return changes.filter(({ type }) => type === 'task:submitted');
}

export function answersIn(changes: Change[]): string[] {
  return changes.flatMap(({ type, question, reason }) =>
    type === 'question:answered' ? `${question}\nThe answer: ${reason}` : [],
  );
}

export function roleIn({ sessions }: TaskDetail, sessionId: string | undefined): string | undefined {
  return sessions.find((session) => session.sessionId === sessionId)?.role;
}

/** The conversation in which an author did the work that has come back to it. Only the runner that has it can resume it. */
export function conversationToRework(
  { status, sessions }: Pick<TaskDetail, 'status' | 'sessions'>,
  changes: Change[],
  sessionId: string,
): Continuation['conversation'] {
  const own = sessions.find((session) => session.sessionId === sessionId);
  const [start, submission] = [
    changes.findLast(({ type }) => type === 'task:started'),
    submissionsIn(changes).at(-1),
  ];
  if (status !== 'in-progress' || !submission || submission.position < (start?.position ?? 0))
    return undefined;
  const reviewers = changes.filter((each) => isRejection(each) || each.type === 'task:approved');
  const { runner, output: { conversationId: id, conversationUsage: usage } = {} } =
    sessions.findLast(
      (each) =>
        each.role === own?.role &&
        each.output?.conversationId !== undefined &&
        !reviewers.some((verdict) => verdict.sessionId === each.sessionId),
    ) ?? {};
  return typeof id === 'string' && runner === own?.runner
    ? { id, usage: isJsonObject(usage) ? usage : undefined }
    : undefined;
}

/** A CLI reports its refused calls when it ends, which is after its submit, so no submission can record them. */
export function withRefusedCalls(
  findings: Finding[] | undefined,
  sessions: Pick<Session, 'role' | 'output'>[],
): Finding[] | undefined {
  const calls = sessions.flatMap(({ role, output }) =>
    [
      ...((output?.denials ?? []) as string[]),
      ...((output?.refused ?? []) as Access[]).map(describeAccess),
    ].map((call) => `${call}, by ${role}`),
  );
  const detail = shortened([...new Set(calls)].join('; ').replace(/\s+/g, ' '), CALLS_CHARACTERS);
  return calls.length > 0 ? [...(findings ?? []), { kind: 'refused-calls', detail }] : findings;
}
