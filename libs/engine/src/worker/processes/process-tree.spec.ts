import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { expect, it } from '@jest/globals';
import { isRunning } from '../../../../../test/harness/processes.js';
import { listFromProc, listFromPs, TAG_VARIABLE } from './process-list.js';
import { membersOf, stopProcesses } from './process-tree.js';

/** Starts a script that prints one line when it is ready. */
async function started(script: string, tag = randomUUID()) {
  const env = { PATH: process.env.PATH, [TAG_VARIABLE]: tag };
  const child = spawn('/bin/sh', ['-c', script], { env, detached: true });
  const [line] = (await once(child.stdout, 'data')) as [Buffer];
  return { child, tag, line: line.toString().trim(), tree: { hasTag: (each: string) => each === tag } };
}

it('takes for members only the tagged, the known, their children and their sessions', () => {
  const listed = (pid: number, parent: number, leader: number, tag?: string) => ({
    ...{ pid, parent, leader, tag, group: leader, identity: `${pid} at noon` },
  });
  const ours = [
    listed(10, 1, 10, 'ours'),
    listed(11, 10, 11),
    listed(12, 1, 11),
    listed(13, 1, 13),
    listed(14, 1, 9),
  ];
  // A person's shell, which has started a program with a copy of the tag; and a process with a reused id.
  const others = [listed(20, 1, 20), listed(22, 1, 22), listed(23, 1, 23, 'theirs')];
  const copied = listed(21, 20, 20, 'ours');
  const known = new Set(['13 at noon', '22 at dawn']);
  const members = membersOf(
    { hasTag: (tag) => tag === 'ours', group: 9 },
    [...others, ...ours, copied],
    known,
  );
  expect(members.map(({ pid }) => pid).sort()).toEqual([10, 11, 12, 13, 14, 21]);
});

it.each(process.platform === 'linux' ? [listFromPs, listFromProc] : [listFromPs])(
  '%p finds a tag',
  async (list) => {
    const { child, tag, tree } = await started(
      `exec '${process.execPath}' -e 'console.log(); setInterval(() => {}, 1e3)'`,
    );
    const found = (await list()).filter((each) => each.tag === tag);
    await stopProcesses(tree);
    expect(found).toMatchObject([
      { pid: child.pid, parent: process.pid, group: child.pid, leader: child.pid },
    ]);
  },
);

it('lets a process clean up, kills one that will not end, and leaves another tree alone', async () => {
  const tidy = await started('trap "sleep 0.1; exit 7" TERM; sleep 300 & echo; wait');
  const stubborn = await started(`env -i /bin/sh -c 'trap "" TERM; echo $$; exec sleep 300' & wait`);
  const exited = once(tidy.child, 'exit');
  await stopProcesses(tidy.tree, 60_000);
  expect([await exited, isRunning(stubborn.line)]).toEqual([[7, null], true]);
  await stopProcesses(stubborn.tree, 50);
  expect(isRunning(stubborn.line)).toBe(false);
});
