import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { mcpClient } from './harness/mcp-client.js';
import { BIN, Repository } from './harness/repository.js';

const repo = new Repository().create();
const COMMANDS = ['printf "<%s>"', 'echo no >&2; exit 3', 'seq 100000', 'true;'];
let mcp: Awaited<ReturnType<typeof mcpClient>>;

beforeAll(async () => {
  const args = [BIN, 'mcp-commands', '--', ...COMMANDS];
  mcp = await mcpClient({ command: process.execPath, args, cwd: repo.root });
});
afterAll(async () => {
  await mcp.client.close();
  repo.destroy();
});

async function run(command: string, ...args: string[]) {
  const { content, isError } = await mcp.client.callTool({ name: 'run', arguments: { command, args } });
  return { isError, text: content[0]?.type === 'text' ? content[0].text : '' };
}

it('passes each argument as it is', async () => {
  expect(await run('printf "<%s>"', 'a b', '; $(touch stray)')).toEqual({
    isError: false,
    text: '<a b><; $(touch stray)>\n[It exited with code 0.]',
  });
});

it('gives the errors and the exit code of a command that fails', async () => {
  expect(await run('echo no >&2; exit 3')).toEqual({ isError: true, text: 'no\n\n[It exited with code 3.]' });
});

it('keeps the end of a long output', async () => {
  expect((await run('seq 100000')).text).toMatch(/^\[The start of the output is cut.\].{30001}\n\[It/s);
});

it('runs no other command, not even as the arguments of an entry that ends in an operator', async () => {
  const refused = [await run('touch', 'stray'), await run('true;', 'touch', 'stray')];
  expect([refused.map(({ isError }) => isError), repo.has('stray')]).toEqual([[true, true], false]);
});
