import { PAUSED } from '#contracts';
import type { WaitingFor, WaitReason } from '#contracts';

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
