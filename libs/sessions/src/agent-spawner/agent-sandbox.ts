import { statSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import type { Worktree } from '#checkouts/git';
import { gitOf } from '#checkouts/worker';
import type { Runner, SessionFields, Vendor } from '#contracts';
import { sandboxIn } from '#contracts/sandbox';
import type { Attempt } from '#engine/worker';
import { removeLeftFolder, usesSandbox } from '#sandbox/host';
import type { Confinement } from '#sandbox/host';
import type { Task } from '#tasks/api';
import { PrivateHome } from './private-home.js';
import { scratchIn } from './scratch.js';
import type { LaunchOptions } from './runners/adapter.js';
import { CLI_NEEDS, providersIn } from './runners/cli-needs.js';
import { cloudsInUse, vendorOf } from './runners/own-variables.js';

/** What holds for all the runs of a session. */
export interface AgentSandbox extends Pick<Confinement, 'checkout' | 'unchanging' | 'urls'> {
  vendor?: Vendor;
}

export interface ConfinedRun {
  options: LaunchOptions;
  confinement?: Confinement;
  /** To be called now and then while the agent runs, and once afterwards. */
  sync?: () => void;
}

/** None for a session in the user's own checkout, which has the CLI's own narrow permissions. */
export async function sandboxOf(
  fields: SessionFields,
  { runner, task, worktree }: { runner: Runner; task?: Task; worktree?: Worktree },
  attempt: Attempt,
): Promise<AgentSandbox | undefined> {
  if (!worktree || !usesSandbox(sandboxIn(attempt.env))) return undefined;
  const commit = worktree.record.handed?.commit;
  const unchanging =
    commit !== undefined && isReader(fields, runner, task)
      ? await gitOf(attempt).names('ls-tree', '-r', '--name-only', '--full-tree', '-z', commit)
      : undefined;
  return { checkout: worktree.folder, unchanging, vendor: vendorOf(runner) };
}

export async function confine(sandbox: AgentSandbox | undefined, given: LaunchOptions): Promise<ConfinedRun> {
  if (!sandbox) return { options: given };
  const { checkout, unchanging, vendor } = sandbox;
  const { folder, command, cliOptions } = given;
  const needs = vendor && CLI_NEEDS[vendor];
  const { configDir, ...others } = cliOptions;
  const env = {
    ...given.env,
    ...(vendor === 'copilot' && typeof configDir === 'string' && { COPILOT_HOME: configDir }),
  };
  // An earlier start of this run may have left links there, which Hookline must not write through.
  await removeLeftFolder(join(folder, 'home'));
  const home = needs && new PrivateHome(needs, folder, { env, cwd: checkout });
  const clouds = cloudsInUse(needs?.clouds ?? {}, env);
  const named = Object.entries(env).map((variable) => variable.join('='));
  return {
    options:
      needs && home
        ? {
            ...given,
            env: { ...env, ...needs.env, [needs.home[0]]: home.path },
            cliOptions: vendor === 'copilot' ? others : cliOptions,
          }
        : given,
    confinement: {
      ...{ checkout, unchanging, frozen: home?.opens.frozen, idleHosts: needs?.idleHosts },
      // A runner may be a script of the user's, which is named by its path.
      programs: command.filter(
        (word) => isAbsolute(word) && statSync(word, { throwIfNoEntry: false })?.isFile(),
      ),
      read: [folder, ...(home?.opens.read ?? [])],
      write: [scratchIn(folder), ...(home?.opens.write ?? [])],
      hosts: [...(needs?.hosts ?? []), ...clouds],
      urls: [
        ...(sandbox.urls ?? []),
        ...(home?.opens.urls ?? []),
        ...(needs ? named.flatMap(providersIn) : []),
      ],
    },
    sync: home?.shareSignIn.bind(home),
  };
}

/** A role that names no `permissions` counts as `read`, but may have been given other means to edit. */
function isReader({ role, call }: SessionFields, runner: Runner, task: Task | undefined): boolean {
  if ((call?.permissions ?? role.permissions) !== 'read') return false;
  const hasOtherMeans =
    runner.type === 'command' ||
    role.allowTools.length + role.args.length + (role.allowCommands?.length ?? 0) > 0;
  return (
    !hasOtherMeans || task?.status === 'in-review' || call?.permissions === 'read' || role.isReadOnly === true
  );
}
