// oxlint-disable-next-line no-restricted-imports -- hashing is pure
import { createHash } from 'node:crypto';
import { parseTasklessOwner } from './checkout-owners.js';
import { parseTaskName } from './names.js';

/** A file's name has at most 255 bytes, and git adds ".lock" to a branch's. */
const MAX_BYTES = 250;
const SHORTENED_CHARACTERS = 40;

export function digestOf(text: string, length = 8): string {
  return createHash('sha256').update(text).digest('hex').slice(0, length);
}

export function nameOfTask(subject: string): string {
  const owner = parseTasklessOwner(subject);
  if (owner) return `${owner.kind}/${asSegment(owner.id)}`;
  const { chainId, taskId } = parseTaskName(subject);
  return chainId === undefined
    ? `task/${asSegment(taskId)}`
    : `tasks/${asSegment(chainId)}/${asSegment(taskId)}`;
}

/** An id may be longer than a part of a branch's name, and hold dots where that may not. */
export function asSegment(id: string): string {
  const isLong = Buffer.byteLength(id) > MAX_BYTES;
  if (!isLong && !/\.\.|\.$|\.lock$/.test(id)) return id;
  const plain = id.replaceAll('.', '_');
  const fits = Buffer.byteLength(`${plain}-${digestOf(id)}`) <= MAX_BYTES;
  return `${fits ? plain : Array.from(plain).slice(0, SHORTENED_CHARACTERS).join('')}-${digestOf(id)}`;
}

export function madeUnique(name: string, salt: string): string {
  return name.replace(/[^/]+$/, (last) => asSegment(`${last}-${digestOf(salt)}`));
}

export function branchOfTask(subject: string): string {
  return `hookline/${nameOfTask(subject)}`;
}

export const TASK_BRANCHES = /^hookline\/tasks?\//;

export const WORKTREE_BRANCHES = /^hookline\/(tasks?|session|workflow)\//;

export function isBranchOfTask(branch: string, subject: string): boolean {
  const usual = branchOfTask(subject);
  return branch === usual || (branch.startsWith(usual) && branch === madeUnique(usual, subject));
}

export function branchOfChain({ id, metadata }: { id: string; metadata: { branch?: unknown } }): string {
  return typeof metadata.branch === 'string' ? metadata.branch : `hookline/chain/${asSegment(id)}`;
}
