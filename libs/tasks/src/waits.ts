import { PAUSED } from '#contracts';
import type { WaitReason } from '#contracts';
import type { WaitingFor } from './api/views.js';
import type { IndexedTask } from './plan-index.js';

export const ON_RESUME: WaitingFor = {
  kind: 'resume',
  text: 'Hookline is paused',
  needsPerson: false,
  command: 'hookline resume',
};

/** A job that waits for a worker, a dispatcher or a setting will not go on by itself. */
export function onJob(job: Omit<WaitingFor, 'needsPerson'>, reason: WaitReason | undefined): WaitingFor {
  if (!reason) return { ...job, needsPerson: false };
  const isStuck = ['no-worker', 'no-dispatcher', 'setup'].includes(reason.code) && reason.text !== PAUSED;
  return { ...job, text: `${job.text}: ${reason.text}`, needsPerson: isStuck };
}

export function onPerson(kind: WaitingFor['kind'], text: string, command: string): WaitingFor {
  return { kind, text, needsPerson: true, command: `hookline ${command}` };
}

/** `reverted` may be under way again. */
export function onRevertedWork({ subject, status }: Pick<IndexedTask, 'subject' | 'status'>): WaitingFor {
  const text = `it builds on ${subject}, which was reverted`;
  return status === 'reverted'
    ? onPerson(
        'dependency',
        `${text}; "hookline task cancel ${subject}" gives that up`,
        `task retry ${subject}`,
      )
    : { kind: 'dependency', text: `${text} and is now ${status}`, needsPerson: false };
}
