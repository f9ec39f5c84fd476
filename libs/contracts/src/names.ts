import type { JsonObject } from './json.js';

/** The id of a task or chain, or the name of a role: safe as one segment of a path or URL. */
export const NAME = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.+@#-]{0,199}$/u;
export const NAME_RULE = 'up to 200 letters, digits and "_.+@#-", starting with a letter, digit or "_"';

export const LABEL = /^[^\p{Cc}\p{Cs}]{1,500}$/u;
export const LABEL_RULE = 'one line of 1 to 500 characters';

export const REPOSITORY = /^[\w-]+\/(?!\.\.?$)[\w.-]+$/;

export function taskSubject(taskId: string, chainId?: string): string {
  return chainId === undefined ? taskId : `${chainId}/${taskId}`;
}

export function taskNamedIn({ taskId, chainId }: JsonObject): string | undefined {
  const asName = (value: unknown): string | undefined =>
    typeof value === 'string' && NAME.test(value) ? value : undefined;
  const task = asName(taskId);
  return task && taskSubject(task, asName(chainId));
}

export function parseTaskName(name: string): { taskId: string; chainId?: string } {
  const slash = name.indexOf('/');
  return { taskId: name.slice(slash + 1), chainId: slash < 0 ? undefined : name.slice(0, slash) };
}

export function canonicalRole(role: string): string {
  const name = role.trim().toLowerCase();
  return name === 'orchestration' ? 'orchestrator' : name;
}
