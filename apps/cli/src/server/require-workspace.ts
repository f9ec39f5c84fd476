import { createInterface } from 'node:readline/promises';
import { HooklineError } from '#contracts';
import { isTrusted, requireTrust, trust } from '#workspace';
import type { Workspace } from '#workspace';
import type { ServerFlags } from './flags.js';

export function requireWorkspace(workspace: Workspace, flags: Pick<ServerFlags, 'trust'>): void {
  if (!workspace.isInitialised)
    throw new HooklineError(
      'not-found',
      `${workspace.root} has no .hookline folder; run "hookline init" there`,
    );
  if (flags.trust) trust(workspace);
  requireTrust(workspace);
}

export async function askForTrust(workspace: Workspace, flags: ServerFlags): Promise<void> {
  const canAsk = process.stdin.isTTY && process.stderr.isTTY;
  const mustAsk = workspace.isInitialised && !flags.trust && !isTrusted(workspace);
  requireWorkspace(workspace, { trust: canAsk && mustAsk ? await agreesToTrust(workspace) : flags.trust });
}

async function agreesToTrust({ definitionsDir }: Workspace): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  // Ctrl-C and Ctrl-D close the terminal, and count as no.
  const answer = await new Promise<string>((resolve) => {
    terminal.on('close', resolve.bind(undefined, ''));
    const question = `The hooks in ${definitionsDir} can run any command as you. Trust them? [y/N] `;
    terminal.question(question).then(resolve, resolve.bind(undefined, ''));
  });
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}
