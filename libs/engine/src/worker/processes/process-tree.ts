import { setTimeout as sleep } from 'node:timers/promises';
import { listProcesses } from './process-list.js';
import type { ListedProcess } from './process-list.js';

/** This file and its imports use only Node's own modules, so that they load quickly when a worker has died. */

export { listProcesses, TAG_VARIABLE } from './process-list.js';

export interface ProcessTree {
  hasTag: (tag: string) => boolean;
  /** The program's process group. It is given only while a member is known to live, as its id can then not be reused. */
  group?: number;
  /** Members of that group that are not waited for. They end last, with the group. */
  watchers?: number[];
}

/** Between the first signal and SIGKILL. */
export const GRACE_MS = 2000;
const POLL_MS = 25;
/** A process that waits on a hung disk cannot be killed, and must not hold up all other work. */
const KILL_ROUNDS = 40;

/**
 * The tag of the processes that hold a program's sandbox up. One whose parent is killed as it starts would otherwise stay,
 * in a session of its own.
 */
export function sandboxTag(programTag: string): string {
  return `${programTag}#sandbox`;
}

export async function stopProcesses(
  tree: ProcessTree,
  graceMs = GRACE_MS,
  firstSignal: NodeJS.Signals = 'SIGTERM',
): Promise<void> {
  const { group, watchers = [] } = tree;
  const known = new Set<string>();
  const find = async (): Promise<ListedProcess[]> => {
    const members = membersOf(tree, await listProcesses(), known).filter(
      ({ pid }) => !watchers.includes(pid),
    );
    for (const { identity } of members) known.add(identity);
    return members;
  };

  try {
    // The members are listed before any signal, because a child is no longer linked to a parent that has ended.
    let members = await find();
    if (group !== undefined) send(-group, firstSignal);
    for (const member of members)
      if (member.group !== group) send(member.pid, group === undefined ? firstSignal : 'SIGTERM');
    const deadline = performance.now() + graceMs;
    for (let round = 0; members.length > 0 && round < KILL_ROUNDS; members = await find()) {
      if (performance.now() >= deadline) {
        for (const { pid } of members) send(pid, 'SIGKILL');
        round++;
      }
      await sleep(POLL_MS);
    }
  } finally {
    if (group !== undefined) send(-group, 'SIGKILL');
  }
}

/**
 * The processes that have the tree's tag, are in its group or were `known` as members before; and with those, all their
 * children and all in a session that one of them leads. A process cannot join a session from outside.
 */
export function membersOf(
  { hasTag, group }: ProcessTree,
  all: ListedProcess[],
  known: Set<string>,
): ListedProcess[] {
  const members = new Set(
    all.filter(
      ({ tag, leader, identity }) =>
        (tag !== undefined && hasTag(tag)) || leader === group || known.has(identity),
    ),
  );
  for (const { pid } of members)
    for (const other of all) if (other.parent === pid || other.leader === pid) members.add(other);
  return [...members];
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // The process has ended, or is another user's.
  }
}
