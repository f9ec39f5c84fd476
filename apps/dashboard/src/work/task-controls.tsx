import type { ReactNode } from 'react';
import type { TaskDetail } from '#attention/api';
import { taskSubject } from '#contracts';
import type { TaskVerb } from '#contracts';
import { capitalised, shortHash } from '#sdk/wording';
import type { Task } from '#tasks/api';
import { api } from '../connection/api.js';
import { Command, REASON } from '../parts/command.js';
import { counted } from '../parts/figures.js';
import type { NoticeText } from '../parts/notice.js';
import { useDraft, writtenRemarks } from '../review/draft.js';
import type { Draft } from '../review/draft.js';
import { commentsOf, RejectionFields } from '../review/remarks.js';

const ORDER: TaskVerb[] = [
  'cancel',
  'block',
  'unblock',
  'retry',
  'reopen',
  'take',
  'release',
  'reject',
  'ready',
  'start',
  'submit',
  'approve',
];
const WITH_REASON: TaskVerb[] = ['cancel', 'block', 'reopen', 'release'];

export function TaskButtons({ task, canApprove }: { task: TaskDetail; canApprove: boolean }): ReactNode {
  const { remedy } = task.waitingFor ?? {};
  // A task that waits for a person to submit or approve it has nothing to try again.
  const isByHand = remedy?.kind === 'move-task' && (remedy.verb === 'approve' || remedy.verb === 'submit');
  return ORDER.filter((verb) => task.allowed.includes(verb) && !(verb === 'retry' && isByHand)).map(
    (verb) => <TaskButton key={verb} task={task} verb={verb} disabled={verb === 'approve' && !canApprove} />,
  );
}

export function TaskButton({
  task,
  verb,
  disabled,
}: {
  task: TaskDetail;
  verb: TaskVerb;
  disabled?: boolean;
}): ReactNode {
  const subject = taskSubject(task.id, task.chainId);
  const draft = useDraft(task);
  const commit = verb === 'approve' ? task.commitHash : undefined;
  const body = dialogFor(verb, task, draft);
  // The attention list's remedy for a blocked task is `retry`, so that is what stands out here too.
  const isNextStep = task.status === 'blocked' ? verb === 'retry' : !body && verb !== 'retry';
  return (
    <Command
      look={verb === 'cancel' ? 'danger' : isNextStep ? 'primary' : undefined}
      disabled={disabled}
      version={task.version}
      question={body ? { title: `${capitalised(verb)} task ${subject}`, body } : undefined}
      run={async ({ reason }, ifVersion) => {
        const comments = verb === 'reject' ? commentsOf(draft, task.commitHash) : undefined;
        const moved = await api.tasks[verb](subject, reason, { commit, comments, ifVersion });
        if (verb === 'reject' || verb === 'approve') draft.discard();
        return moved;
      }}
      done={(moved) => outcomeOf(verb, subject, moved)}
    >
      {verb === 'cancel' ? 'Cancel task' : commit ? `Approve ${shortHash(commit)}` : capitalised(verb)}
    </Command>
  );
}

export function RevertButton({ id, chainId, target, version }: TaskDetail): ReactNode {
  const subject = taskSubject(id, chainId);
  const body = (
    <>
      <p>A new task takes its work off {target}, through the merge queue.</p>
      {REASON}
    </>
  );
  return (
    <Command
      needs="work"
      version={version}
      question={{ title: `Revert task ${subject}`, body }}
      run={({ reason }, ifVersion) => api.tasks.revert(subject, reason, { ifVersion })}
      done={({ revert, dependents }) => {
        const text = `Task ${taskSubject(revert.id, revert.chainId)} takes it out.`;
        const names = dependents.map((each) => `${each.subject} (${each.status})`).join(', ');
        return names ? { tone: 'warn', text: `${text} These build on it: ${names}.` } : text;
      }}
    >
      Revert
    </Command>
  );
}

/** A command asks first if it takes a reason, or would drop something that was written. */
function dialogFor(verb: TaskVerb, task: TaskDetail, draft: Draft): ReactNode {
  if (verb === 'reject') return <RejectionFields task={task} />;
  if (WITH_REASON.includes(verb)) return REASON;
  if (verb === 'take') return <p>This stops its agent. The task is yours until you submit or release it.</p>;
  const remarks = writtenRemarks(draft).length;
  if (verb === 'approve' && remarks > 0)
    return <p>This drops your {counted(remarks, 'remark')}. Only a rejection sends them.</p>;
  const isAsking = task.sessions.some(({ question }) => question);
  return (
    isAsking &&
    (verb === 'submit' || verb === 'approve') && (
      <p>An agent is waiting for your answer. This drops its question, and takes the work as it is.</p>
    )
  );
}

function outcomeOf(verb: TaskVerb, subject: string, { status, rejections }: Task): string | NoticeText {
  if (verb === 'take') return `Task ${subject} is yours.`;
  if (verb === 'retry') return `Task ${subject} is tried again, and is ${status}.`;
  if (verb !== 'reject') return `Task ${subject} is ${status}.`;
  return status === 'blocked'
    ? { tone: 'warn', text: `Task ${subject} is blocked, after ${counted(rejections, 'rejection')}.` }
    : `Task ${subject} is rejected, and ${status} again.`;
}
