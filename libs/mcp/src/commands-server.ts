import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';
import { VERSION } from '#workspace';

const OUTPUT_CHARACTERS = 30_000;
/** How long output is still read after the exit, when a background process keeps it open. */
const DRAIN_MS = 1000;

export async function serveCommands(commands: string[]): Promise<void> {
  const description =
    'Runs one of the commands that your role allows, in your working folder, also where your shell refuses it.';
  const inputSchema = z.strictObject({
    command: z.enum(commands),
    args: z
      .array(z.string())
      .optional()
      .describe('More arguments. Each is passed as it is, with no shell syntax.'),
  });
  serveStdio(() => {
    const server = new McpServer({ name: 'hookline-commands', version: VERSION });
    server.registerTool('run', { description, inputSchema }, async ({ command, args = [] }) => {
      const { text, isError } = await run(command, args);
      return { content: [{ type: 'text', text }], isError };
    });
    return server;
  });
  await once(process.stdin, 'close');
}

async function run(command: string, args: string[]): Promise<{ text: string; isError: boolean }> {
  // After an operator, the arguments would be a command of their own.
  if (args.length > 0 && /[;&|]$/.test(command.trim()))
    return { text: 'This command takes no more arguments.', isError: true };
  const script = `exec 2>&1\n${command.trim()}${args.length > 0 ? ' "$@"' : ''}`;
  const child = spawn('/bin/sh', ['-c', script, 'sh', ...args], { stdio: ['ignore', 'pipe', 'ignore'] });
  let output = '';
  child.stdout
    .setEncoding('utf8')
    .on('data', (text: string) => (output = (output + text).slice(-OUTPUT_CHARACTERS)));
  await Promise.race([once(child, 'close'), once(child, 'exit').then(() => sleep(DRAIN_MS))]);
  const ending = child.signalCode
    ? `was killed by ${child.signalCode}`
    : `exited with code ${child.exitCode}`;
  const cut = output.length === OUTPUT_CHARACTERS ? '[The start of the output is cut.]\n' : '';
  return { text: `${cut}${output.toWellFormed()}\n[It ${ending}.]`, isError: child.exitCode !== 0 };
}
