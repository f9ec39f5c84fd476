import { stat } from 'node:fs/promises';
import { implementInCheckout, withCurrentBranches, workingFolderOf } from '#checkouts/worker';
import { ifMissing, isAgentEvent } from '#contracts';
import { runProcess, stopEarlierAttempts } from '#engine/worker';
import type { ProcessOutput } from '#engine/worker';
import { insideWorkspace } from '../inside-workspace.js';
import { command } from './definition.js';

export const commandExecutor = implementInCheckout(
  command,
  async ({ script, cwd, env, isUnconfined }, attempt) => {
    const checkout = workingFolderOf(attempt);
    const folder = await insideWorkspace(checkout, cwd);
    if (!(await stat(folder).catch(ifMissing))?.isDirectory())
      throw new Error(`cwd "${cwd}" is not a folder`);
    // An earlier attempt lost its worker, and the watcher that stops its processes may have been killed too.
    if (attempt.number > attempt.failures + 1) await stopEarlierAttempts(attempt);
    // An agent that the user started may be in another of the user's own worktrees.
    const isHooklines = attempt.worktree !== undefined || attempt.variables.sessionId !== undefined;
    const isUsersCode = checkout === attempt.workspace.root || !isHooklines;
    const input = `${JSON.stringify(attempt.event)}\n`;
    const sandbox = isUsersCode || isUnconfined ? undefined : { checkout };
    const run = (): Promise<ProcessOutput> =>
      runProcess({ argv: ['/bin/sh', '-c', script], cwd: folder, env, isUsersCode, sandbox, input }, attempt);
    // A guard on an agent's call holds that agent up, and the agent's own run hands its work over.
    return isAgentEvent(attempt.variables.triggerType) ? run() : withCurrentBranches(attempt, run);
  },
);
