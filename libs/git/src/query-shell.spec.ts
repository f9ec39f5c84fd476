import { expect, it } from '@jest/globals';
import { runInShell } from './query-shell.js';

const { signal } = new AbortController();
const env = { PATH: process.env.PATH };
const sh = (script: string, stop = signal) => runInShell(['sh', '-c', script], env, stop);

it('passes words as they are, and keeps the two outputs and the exit code apart', async () => {
  const words = ["it's", '$(echo no) `echo no` *', 'two\nlines\n', '', 'é\\'];
  expect((await runInShell(['printf', '%s\\0', ...words], env, signal)).stdout).toBe(`${words.join('\0')}\0`);
  expect(await sh('printf 12; echo bad >&2; exit 128')).toEqual({
    exitCode: 128,
    stdout: '12',
    stderr: 'bad\n',
  });
  expect((await sh('yes é | head -n 300000')).stdout).toBe('é\n'.repeat(300_000));
});

it('uses one shell for commands in turn, and others for those that run together or in another environment', async () => {
  const shell = async (more = {}) =>
    (await runInShell(['sh', '-c', 'echo $PPID'], { ...env, ...more }, signal)).stdout;
  const more = { NAME: 'value' };
  expect(await shell(more)).toBe(await shell(more));
  expect(new Set(await Promise.all([shell(), shell(), shell(more)])).size).toBe(3);
});

it('ends a command that is aborted or loses its shell, and goes on with another shell', async () => {
  expect(await sh('sleep 600', AbortSignal.timeout(20))).toEqual({ stdout: '', stderr: 'it was killed' });
  expect(await sh('kill -9 $PPID')).toEqual({ stdout: '', stderr: 'it was killed' });
  expect((await sh('cat; echo next')).stdout).toBe('next\n');
});
