import { dirname } from 'node:path';
import { refusalText } from '#contracts/sandbox';
import { inheritedGlobs, taskEnvironment, withheldNotes } from '#contracts/task-environment';
import { Sandbox } from '#sandbox/host';
import { inheritedEnvironment } from '#workspace';
import type { Workspace } from '#workspace';
import { gitEnvironment } from './settings.js';
import type { Settings } from './settings.js';
import { spawnGit } from './spawn-git.js';
import type { GitResult, Invocation } from './spawn-git.js';

export interface TaskCheckout {
  top: string;
  workspace: Workspace;
  /** The folder of the objects that it borrows. */
  objects: string;
}

/** The git commands that a hook can make fail. */
const REFUSABLE = ['commit', 'hook', 'push'];
/** A hook or a filter may download something. The other commands start sooner with no network. */
const ONLINE = [...REFUSABLE, 'merge', 'switch', 'read-tree', 'submodule', 'fetch'];

/**
 * A checkout's settings and hooks are its task's to write, and git runs what they name. So every git that uses a
 * checkout's own repository is the task's code, and starts here.
 */
export async function spawnAsTaskCode(
  invocation: Omit<Invocation, 'env'>,
  { top, workspace, objects }: TaskCheckout,
  additions: Record<string, string>,
  settings: Settings,
): Promise<GitResult> {
  const { env: inherited, withheld } = taskEnvironment(inheritedEnvironment(), inheritedGlobs(additions));
  // With its `.git` deleted, git would otherwise act on whatever repository is around the checkout.
  const env = gitEnvironment({ ...additions, GIT_CEILING_DIRECTORIES: dirname(top) }, settings, inherited);
  const [, command = ''] = invocation.argv;
  const sandbox = await Sandbox.around(
    { ...invocation, env, withheld, inside: {} },
    { checkout: top, read: [objects], isOffline: !ONLINE.includes(command) },
    workspace,
  );
  try {
    const result = await spawnGit({ ...invocation, env, ...(sandbox && { argv: sandbox.argv, cwd: '/' }) });
    if (result.exitCode === 0 || !ONLINE.includes(command)) return result;
    sandbox?.log.read(`${result.stdout}\n${result.stderr}\n`);
    const lines = [
      ...(REFUSABLE.includes(command)
        ? [result.stderr || 'a git hook may have refused it', ...withheldNotes(withheld)]
        : [result.stderr]),
      ...(sandbox?.log.refused ?? []).map(refusalText),
    ];
    return { ...result, stderr: lines.join('\n') };
  } finally {
    await sandbox?.close();
  }
}
