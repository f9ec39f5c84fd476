import { readFileSync } from 'node:fs';
import { afterEach, beforeEach, expect, it } from '@jest/globals';
import type { LandingEntry } from '#landing';
import { LandingSteps } from './harness/landing-steps.js';
import { Repository } from './harness/repository.js';

let repo: Repository;
let queue: LandingSteps;

beforeEach(() => {
  repo = new Repository().create();
  Object.assign(process.env, { HOME: repo.env.HOME, XDG_CONFIG_HOME: repo.env.XDG_CONFIG_HOME });
  queue = new LandingSteps(repo);
});
afterEach(() => {
  repo.destroy();
});

const entries = async (script: (name: string) => string, names = ['a', 'b']) => {
  const made = [];
  for (const name of names) made.push(await queue.entry(name, script(name)));
  return made;
};

it('keeps the lines that tasks add to a changelog, whatever its bytes and line endings', async () => {
  repo.write('NEWS.rst', Buffer.from('Zo\xeb\r\n=======\r\n\r\n- first', 'latin1'));
  repo.commit('Start');
  await queue.land(...(await entries((name) => `printf '\\r\\n- ${name}' >> NEWS.rst`, ['a', 'b', 'c'])));
  expect(readFileSync(repo.path('NEWS.rst'), 'latin1')).toBe(
    'Zoë\r\n=======\r\n\r\n- first\r\n- a\r\n- b\r\n- c\r\n',
  );
});

it("writes a file again with the user's command, and takes nothing else that the command changes", async () => {
  repo.commit('Start', { 'deps.lock': '', 'notes.txt': 'none\n', 'needs/base': '' });
  queue.landing.resolve = { 'deps.lock': 'ls needs > deps.lock; echo stray > stray', '*.txt': 'both' };
  const { merged } = await queue.land(
    ...(await entries((name) => `touch needs/${name}; ls needs > deps.lock; echo ${name} > notes.txt`)),
  );
  expect([repo.read('deps.lock'), repo.read('notes.txt'), repo.has('stray')]).toEqual([
    'a\nb\nbase\n',
    'a\nb\n',
    false,
  ]);
  expect(merged[1]?.findings).toMatchObject([{ kind: 'rewritten-file', file: 'deps.lock' }]);
});

it('names the task that another has met, and keeps later changes to that file behind its turn', async () => {
  repo.commit('Start', { 'app.txt': '', 'CHANGELOG.md': '' });
  const [a, b] = await entries((name) => `echo ${name} | tee app.txt > CHANGELOG.md`);
  await queue.land(a as LandingEntry);
  expect((await queue.verify(b as LandingEntry)).conflicts).toEqual([
    { subject: 'b', files: ['app.txt'], met: ['a'] },
  ]);

  queue.landing.turns = [{ subject: 'b', files: ['app.txt'] }];
  const later = [
    await queue.entry('c', 'echo c >> app.txt'),
    await queue.entry('d', 'echo d >> CHANGELOG.md'),
  ];
  expect(await queue.verify(...later)).toMatchObject({
    deferred: [{ subject: 'c', behind: 'b' }],
    merged: [{ subject: 'd' }],
  });
});

it('leaves a conflict to its author if the command fails, but not if the network does', async () => {
  repo.commit('Start', { 'deps.lock': '' });
  const [a, b] = await entries((name) => `echo ${name} > deps.lock`);
  await queue.land(a as LandingEntry);
  queue.landing.resolve = { 'deps.lock': 'echo no such version; false' };
  expect((await queue.verify(b as LandingEntry)).conflicts).toMatchObject([{ files: ['deps.lock'] }]);
  queue.landing.resolve = { 'deps.lock': 'echo connect ECONNREFUSED; false' };
  await expect(queue.verify(b as LandingEntry)).rejects.toThrow('ECONNREFUSED');
});
