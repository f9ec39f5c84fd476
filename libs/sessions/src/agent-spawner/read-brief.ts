import { setTimeout as sleep } from 'node:timers/promises';
import type { TaskDetail } from '#attention/api';
import { hasCode, messageOf, taskSubject } from '#contracts';
import type { SessionFields } from '#contracts';
import type { Attempt } from '#engine/worker';
import type { Hookline } from '#sdk';
import { currentRound, submissionsIn } from '../task-past.js';
import type { AuthorBrief } from './author-brief.js';
import type { ReviewerBrief } from './reviewer-brief.js';

export type TaskBrief = AuthorBrief | ReviewerBrief;

const MOST_DEPENDENCIES = 20;
const AUTHOR_PATIENCE_MS = 10_000;
const POLL_MS = 200;

/** A call only answers, and so does an agent whose task is neither being worked on nor in review. */
export async function readBrief(
  { call, landing }: SessionFields,
  task: TaskDetail | undefined,
  attempt: Attempt,
): Promise<TaskBrief | undefined> {
  if (!task || call || !['todo', 'in-progress', 'in-review'].includes(task.status)) return undefined;
  const id = taskSubject(task.id, task.chainId);
  const { items: changes } = await attempt.api((api) =>
    api.call('GET /v1/changes', { query: { of: 'task', id } }),
  );
  if (task.status !== 'in-review') {
    const names = (task.dependsOn ?? [task.follows ?? []].flat()).slice(0, MOST_DEPENDENCIES);
    const dependencies = await attempt.api(({ tasks }) => Promise.all(names.map((name) => tasks.get(name))));
    return { for: 'author', task, changes, dependencies, landing };
  }
  const [latest, earlier] = submissionsIn(currentRound(changes)).reverse();
  const work = await attempt.api(({ tasks }) => readWork(tasks, task, earlier?.commitHash));
  return { for: 'reviewer', task: await onceEnded(latest?.sessionId, task, attempt), changes, work };
}

async function readWork(
  tasks: Hookline['tasks'],
  { id, chainId, commitHash: commit }: TaskDetail,
  since: string | undefined,
): Promise<ReviewerBrief['work']> {
  const subject = taskSubject(id, chainId);
  try {
    const [files, diff, rework] = await Promise.all([
      tasks.changedFiles(subject, { commit }),
      tasks.diff(subject, { commit }),
      // git may have pruned an earlier commit that its author amended.
      since === undefined ? undefined : tasks.diff(subject, { commit, since }).catch(unlessNotFound),
    ]);
    return { files: files.items, hasMoreFiles: files.next !== null, diff, rework };
  } catch (error) {
    // The review of a commit waits for the git worker. A deployment that records no commits may have none.
    if (commit !== undefined || !hasCode(error, 'unavailable')) unlessNotFound(error);
    return { problem: messageOf(error) };
  }
}

function unlessNotFound(error: unknown): undefined {
  if (!hasCode(error, 'not-found')) throw error;
}

/** The task's findings have its author's refused calls only once that session has ended. */
async function onceEnded(
  author: string | undefined,
  read: TaskDetail,
  attempt: Attempt,
): Promise<TaskDetail> {
  const deadline = Date.now() + AUTHOR_PATIENCE_MS;
  const isRunning = ({ sessions }: TaskDetail): boolean =>
    sessions.some(({ sessionId, status }) => sessionId === author && status === 'running');
  let task = read;
  while (isRunning(task) && Date.now() < deadline) {
    await sleep(POLL_MS, undefined, { signal: attempt.signal });
    task = await attempt.api(({ tasks }) => tasks.get(taskSubject(read.id, read.chainId)));
  }
  return task.version === read.version ? task : read;
}
