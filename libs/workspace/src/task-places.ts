import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isJsonObject, TASK_STATUSES, taskNamedIn } from '#contracts';
import type { JsonObject } from '#contracts';
import { branchOfChain } from '#contracts/branch-names';
import type { Workspace } from './workspace.js';
import { folderOf, isPending, WorktreeRecords } from './worktree-records.js';

const STATUS_FOLDER = new RegExp(`(?<=^|/)(${TASK_STATUSES.join('|')})(?=(/[^/]+){1,2}$)`);

export function withTaskPlaces(given: JsonObject, workspace: Workspace): JsonObject {
  const variables = { ...given };
  const { chain, task } = given;
  if (isJsonObject(task) && typeof task.file === 'string')
    variables.task = { ...task, file: currentTaskFile(workspace.root, task.file) };
  if (isJsonObject(chain) && typeof chain.id === 'string' && isJsonObject(chain.metadata))
    variables.chain = { ...chain, branch: branchOfChain({ id: chain.id, metadata: chain.metadata }) };
  const subject = taskNamedIn(given);
  const record = subject === undefined ? undefined : new WorktreeRecords(workspace).read(subject);
  if (record?.state === 'elsewhere') return { ...variables, ...worktreeVariables(variables, record) };
  if (!record || isPending(record)) return variables;
  const place = { branch: record.branch, folder: folderOf(record, workspace) };
  return { ...variables, ...worktreeVariables(variables, place) };
}

export function worktreeVariables(
  variables: JsonObject,
  { branch, folder }: { branch: string; folder?: string },
): JsonObject {
  return {
    branch: variables.branch ?? branch,
    task: { ...(isJsonObject(variables.task) && variables.task), branch, worktree: folder },
  };
}

/** A task records where its file was read from, but hooks move the file from one status's folder to the next. */
export function currentTaskFile(root: string, file: string): string {
  const places = [file, ...TASK_STATUSES.map((status) => file.replace(STATUS_FOLDER, status))];
  return places.find((place) => existsSync(join(root, place))) ?? file;
}
