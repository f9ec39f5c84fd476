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

const ORDER: TaskVerb[] = [
  'cancel',
  'block',
  'unblock',
  'retry',
  'reopen',
  'reject',
  'ready',
  'start',
  'submit',
  'approve',
];
const WITH_REASON: TaskVerb[] = ['cancel', 'block', 'reopen', 'reject'];

export function TaskButtons(task: TaskDetail): ReactNode {
  return ORDER.filter((verb) => task.allowed.includes(verb)).map((verb) => (
    <TaskButton key={verb} task={task} verb={verb} />
  ));
}

export function TaskButton({ task, verb }: { task: TaskDetail; verb: TaskVerb }): ReactNode {
  const subject = taskSubject(task.id, task.chainId);
  const commit = verb === 'approve' ? task.commitHash : undefined;
  const needsReason = WITH_REASON.includes(verb);
  // The attention list's remedy for a blocked task is `retry`, so that is what stands out here too.
  const isNextStep = task.status === 'blocked' ? verb === 'retry' : !needsReason && verb !== 'retry';
  return (
    <Command
      look={verb === 'cancel' ? 'danger' : isNextStep ? 'primary' : undefined}
      version={task.version}
      question={needsReason ? { title: `${capitalised(verb)} task ${subject}`, body: REASON } : undefined}
      run={({ reason }, ifVersion) => api.tasks[verb](subject, reason, { commit, ifVersion })}
      done={(moved) => outcomeOf(verb, subject, moved)}
    >
      {verb === 'cancel' ? 'Cancel task' : commit ? `Approve ${shortHash(commit)}` : capitalised(verb)}
    </Command>
  );
}

function outcomeOf(verb: TaskVerb, subject: string, { status, rejections }: Task): string | NoticeText {
  if (verb === 'retry') return `Task ${subject} is tried again, and is ${status}.`;
  if (verb !== 'reject') return `Task ${subject} is ${status}.`;
  return status === 'blocked'
    ? { tone: 'warn', text: `Task ${subject} is blocked, after ${counted(rejections, 'rejection')}.` }
    : `Task ${subject} is rejected, and ${status} again.`;
}
