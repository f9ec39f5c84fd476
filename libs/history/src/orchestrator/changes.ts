import { HOOK_REQUESTED, HooklineError, streamName, streamOfTask } from '#contracts';
import type { Fact, HooklineEvent } from '#contracts';
import type { EventStore } from '#engine/store';
import { sessionEventsAbout } from '#sessions/orchestrator';
import type { Task } from '#tasks/api';
import type { Change } from '../api/views.js';

type ChangeFact = Fact<
  string,
  Pick<Change, 'reason' | 'sessionId' | 'rejectionLimit' | 'to' | 'discarded'> & {
    stageName?: string;
    task?: Task;
  }
>;

/** Events that follow from a change, and repeat its reason and user. */
const CONSEQUENCES = /:(completed|stalled|chain-attached|approval-requested)$/;

export async function changesOf(
  store: EventStore,
  of: 'task' | 'chain' | 'workflow',
  subject: string,
): Promise<Change[]> {
  const stream = of === 'task' ? streamOfTask(subject) : streamName(of, subject);
  const events = await store.readSubject<ChangeFact>(stream, subject);
  if (events.length === 0) throw new HooklineError('not-found', `there is no ${of} ${subject}`);
  const changes = events
    .filter(
      (event) =>
        (event.type.startsWith(`${of}:`) && !CONSEQUENCES.test(event.type)) ||
        (of === 'workflow' && isAdvance(event)),
    )
    .map(({ id, position, type, time, user, data }): Change => {
      const { reason, sessionId, rejectionLimit, stageName: stage, to, discarded, task } = data;
      const change = { id, position, type, time, user, reason };
      // A workflow's events also hold its variables, which may have any of these names.
      if (of !== 'workflow') return { ...change, sessionId, rejectionLimit, commitHash: task?.commitHash };
      if (type === 'workflow:rejected') return { ...change, stage, to };
      return type === 'workflow:cancelled' ? { ...change, stage, discarded } : { ...change, stage };
    });
  if (of !== 'task') return changes;
  return [...changes, ...(await questionsOn(store, subject))].sort((a, b) => a.position - b.position);
}

/** `advance` has no event of its own: it is a person's command that begins with a stage's end, or with its next hook. */
function isAdvance({ id, correlationid, type, user }: HooklineEvent<ChangeFact>): boolean {
  return (type === 'stage:exited' || type === HOOK_REQUESTED) && user !== undefined && id === correlationid;
}

async function questionsOn(store: EventStore, task: string): Promise<Change[]> {
  return (await sessionEventsAbout(store, task)).flatMap(({ id, position, type, time, user, data }) => {
    const change = { id, position, type, time };
    if (data.taskId === undefined) return [];
    if (type === 'question:asked')
      return { ...change, user: data.role, sessionId: data.sessionId, reason: data.text };
    return type === 'question:answered' ? { ...change, user, question: data.text, reason: data.answer } : [];
  });
}
