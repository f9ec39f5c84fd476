import { homedir } from 'node:os';
import { relative, resolve } from 'node:path';
import { Argument } from 'commander';
import type { Command } from 'commander';
import { HooklineError } from '#contracts';
import { ACCESS_KINDS } from '#contracts/sandbox';
import type { Access } from '#contracts/sandbox';
import type { AnswerOf } from '#sdk';
import { findServer } from '#workspace';
import { connectAsUser, outputOf } from './command.js';
import { isServerStopped } from './with-server.js';

export function addAllowCommand(program: Command): void {
  program
    .command('allow')
    .description("let a task's code reach a host, a path, a port or a variable; what waited for it goes on")
    .addArgument(new Argument('<kind>').choices(ACCESS_KINDS))
    .argument('<value>', 'such as api.stripe.com, ~/.npmrc, 5432 or DATABASE_URL')
    .action(async (kind: Access['kind'], given: string, _flags: object, command: Command) => {
      const answer = await allow({
        kind,
        value: kind === 'read' || kind === 'write' ? asSetting(given) : given,
      });
      outputOf(command).result(answer, () => {
        const { value, file, changed, pending } = answer;
        const done = changed ? `Allowed ${kind} ${value}, in ${file}.` : `${file} allows that already.`;
        return pending ? `${done} It is not in force yet; see "hookline status".` : done;
      });
    });
}

async function allow(access: Access): Promise<AnswerOf<'POST /v1/sandbox/allow'>> {
  try {
    return await connectAsUser().sandbox.allow(access);
  } catch (error) {
    if (!isServerStopped(error)) throw error;
    const { workspace } = findServer(process.cwd());
    if (!workspace.isInitialised)
      throw new HooklineError('not-found', `${workspace.root} has no .hookline folder; run "hookline init"`);
    const { allowInConfig, checkedAccess } = await import('#hooks');
    const checked = checkedAccess(access);
    return { ...checked, ...(await allowInConfig(workspace.root, checked)), pending: false };
  }
}

/** The shell has expanded `~`, and the file is shared with people whose home is elsewhere. */
function asSetting(path: string): string {
  if (/^~|^\s*$/.test(path)) return path;
  const inHome = relative(homedir(), resolve(path));
  return inHome.split('/')[0] === '..' ? resolve(path) : `~/${inHome}`;
}
