import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { FINISHED, hasCode, HooklineError, messageOf, taskSubject } from '#contracts';
import type { Hookline } from '#sdk';
import type { ChainDetail, Task } from '#tasks/api';
import { batchesOf } from '../batches.js';
import { planChanges } from './changes.js';
import type { Changes } from './changes.js';
import type { Warn } from './items.js';
import type { ListFile } from './list-file.js';
import type { OrderedTask } from './order.js';

export interface Outcome {
  chains: Record<'added' | 'present' | 'reopened', string[]>;
  tasks: Record<'added' | 'present' | 'updated' | 'cancelled' | 'missing', string[]>;
}

export interface UpdateOptions {
  root: string;
  /** The user named the chain, and so may mean one whose file has moved. */
  isNamed: boolean;
  warn: Warn;
}

type ImportRequest = Parameters<Hookline['tasks']['import']>[0];

export function requestOf(task: OrderedTask, { chainId, file }: ListFile): ImportRequest {
  const { id, title, body, status, metadata, dependsOn, priority, testsFirst } = task;
  return {
    id,
    chainId,
    title,
    body,
    file: task.file ?? file,
    status,
    metadata,
    dependsOn,
    priority,
    testsFirst,
  };
}

/** What an import would change. With no server to ask, the chain counts as new. */
export async function findChanges(
  list: ListFile,
  hookline: Hookline | undefined,
  options: UpdateOptions,
): Promise<{ chain?: ChainDetail; changes: Changes }> {
  const chain = await hookline?.chains.get(list.chainId).catch((error: unknown) => {
    if (hasCode(error, 'not-found')) return undefined;
    throw error;
  });
  if (chain) requireOwnChain(chain, list, options);
  return { chain, changes: planChanges(list.tasks, chain?.tasks ?? [], options.warn) };
}

export async function updateChain(
  list: ListFile,
  hookline: Hookline,
  options: UpdateOptions,
): Promise<Outcome> {
  const { chainId, title } = list;
  const { chain, changes } = await findChanges(list, hookline, options);
  if (!chain) await hookline.chains.import({ id: chainId, title });
  await apply(changes, list, hookline).catch((error: unknown) => {
    const advice = 'what was imported before that is kept, and importing again goes on from there';
    throw error instanceof HooklineError
      ? new HooklineError(error.code, `the import stopped: ${messageOf(error)}; ${advice}`)
      : error;
  });

  const subjects = (ids: string[]): string[] => ids.map((id) => taskSubject(id, chainId));
  const added = changes.steps.flatMap((step) => (step.kind === 'add' ? step.task : []));
  const isReopened = chain?.status === 'done' && added.some(({ status }) => !FINISHED.includes(status));
  return {
    chains: {
      added: chain ? [] : [chainId],
      present: chain ? [chainId] : [],
      reopened: isReopened ? [chainId] : [],
    },
    tasks: {
      added: subjects(added.map(({ id }) => id)),
      present: subjects(changes.unchanged),
      updated: subjects(changes.steps.flatMap((step) => (step.kind === 'edit' ? step.id : []))),
      cancelled: subjects(changes.ticked),
      missing: subjects(changes.missing),
    },
  };
}

async function apply({ steps, ticked }: Changes, list: ListFile, hookline: Hookline): Promise<void> {
  const additions: ImportRequest[] = [];
  const sendAdditions = async (): Promise<void> => {
    for (const batch of batchesOf(additions.splice(0)))
      await hookline.chains.importTasks(list.chainId, batch);
  };
  for (const step of steps) {
    if (step.kind === 'add') {
      additions.push({ ...requestOf(step.task, list), chainId: undefined });
      continue;
    }
    await sendAdditions();
    const subject = taskSubject(step.id, list.chainId);
    await hookline.tasks.edit(subject, step.edit);
    if (step.isNowRequired) await hookline.tasks.ready(subject);
  }
  await sendAdditions();
  // Tasks are cancelled last to first, so that none ever waits for one that is cancelled.
  for (const id of ticked.toReversed())
    await hookline.tasks.cancel(taskSubject(id, list.chainId), `It is finished in ${list.file}.`);
}

/** Every spec numbers its tasks from 1, so two lists in one chain would overwrite each other's. */
function requireOwnChain({ id, tasks }: ChainDetail, list: ListFile, { root, isNamed }: UpdateOptions): void {
  const ids = new Set(list.tasks.map((task) => task.id));
  const obstacleOf = ({ id: taskId, metadata: { taskList } }: Task): string | undefined => {
    if (typeof taskList !== 'string')
      return ids.has(taskId) ? `has a task ${taskId} that was not imported` : undefined;
    if (taskList === list.file) return undefined;
    if (existsSync(resolve(root, taskList))) return `was imported from ${taskList}`;
    return isNamed ? undefined : `was imported from ${taskList}; if that file has moved, pass --chain ${id}`;
  };
  const obstacle = tasks.map(obstacleOf).find(Boolean);
  if (obstacle !== undefined)
    throw new HooklineError(
      'already-exists',
      `chain ${id} ${obstacle}; to give ${list.file} a chain of its own, pass --chain NEW-ID`,
    );
}
