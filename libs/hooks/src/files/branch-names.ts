import { createHash } from 'node:crypto';
import { parseTaskName } from '#contracts';

/** A file's name has at most 255 bytes, and git adds ".lock" to a branch's. */
const MOST_BYTES = 250;
const SHORTENED_CHARACTERS = 40;

/** The branch that `Worktree` gives a task. Conditions are judged where there is no workspace to ask. */
export function branchOfTask(subject: string): string {
  const { chainId, taskId } = parseTaskName(subject);
  return `hookline/${chainId === undefined ? 'task' : `tasks/${asSegment(chainId)}`}/${asSegment(taskId)}`;
}

export function branchOfChain(id: string, { branch }: { branch?: unknown }): string {
  return typeof branch === 'string' ? branch : `hookline/chain/${asSegment(id)}`;
}

/** An id may be longer than a part of a branch's name, and hold dots where that may not. */
function asSegment(id: string): string {
  const fits = (text: string): boolean => Buffer.byteLength(text) <= MOST_BYTES;
  if (fits(id) && !/\.\.|\.$|\.lock$/.test(id)) return id;
  const [plain, suffix] = [
    id.replaceAll('.', '_'),
    `-${createHash('sha256').update(id).digest('hex').slice(0, 8)}`,
  ];
  return (fits(plain + suffix) ? plain : Array.from(plain).slice(0, SHORTENED_CHARACTERS).join('')) + suffix;
}
