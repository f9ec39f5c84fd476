import { setTimeout as sleep } from 'node:timers/promises';
import { blame, messageOf, parseTaskName, WORKTREE_REQUESTED } from '#contracts';
import type { Config } from '#contracts';
import { withheldNotes } from '#contracts/task-environment';
import { ActionFailure, runProcess } from '#engine/worker';
import type { Attempt, ProcessOwner } from '#engine/worker';
import { Git, MissingTarget } from '#git';
import { Renderer } from '#templates';
import { updateChainBranch } from '../git/chain-branch.js';
import { keepsInstall } from '../git/checkout.js';
import { Slot } from '../git/slots.js';
import { startingPoint } from '../starting-point.js';
import { Worktree } from '../git/worktree.js';

type SettingOwner = ProcessOwner & Pick<Attempt, 'variables'>;

class CommandFailed extends ActionFailure {}

const TEARDOWN_MS = 10 * 60_000;
const FREEING_MS = 2000;
const LOOK_MS = 20;

/** Gives the attempt the worktree's variables. Returns whether the worktree had to be made. */
export async function ensureWorktree(
  worktree: Worktree,
  settings: Config['worktree'],
  attempt: Attempt,
  note: (text: string) => void,
): Promise<boolean> {
  const { chainId } = parseTaskName(worktree.subject);
  const isNeeded = worktree.problem !== undefined;
  const chain = chainId === undefined ? undefined : await attempt.api(({ chains }) => chains.get(chainId));
  const point = startingPoint(chain, settings.base);
  if (isNeeded && keepsInstall(settings)) await untilOneIsFreed(attempt);
  // A remote worker fetches the chain's branch as the user's repository has it.
  if (isNeeded && point.collected && !attempt.workspace.remoteFolder)
    await updateChainBranch(gitOf(attempt), attempt.workspace, point.collected);
  const isNew = await worktree.ensure(gitOf(attempt), {
    ...{ ...settings, ...point, note },
    runSetup: (folder, variables) => runSetup(settings, folder, withVariables(attempt, variables)),
    describe: (error) => attempt.secrets.redact(messageOf(error)),
  });
  Object.assign(attempt.env, worktree.variables);
  return isNew;
}

/** Adds to the failure to make a worktree whose it is, so that a session can wait and try again. */
export function withBlame(error: unknown, { record }: Worktree, { setup }: Config['worktree']): unknown {
  if (!(error instanceof CommandFailed || error instanceof MissingTarget)) return error;
  const output = error instanceof CommandFailed ? error.output : undefined;
  const { handed, baseCommits = [] } = record;
  const blamed = blame({
    step: 'checkout',
    hasOwnWork: output !== undefined && handed !== undefined && !baseCommits.includes(handed.commit),
    message: JSON.stringify([error.message, output?.stdout, output?.stderr]).replaceAll('\\n', ' '),
  });
  return blamed.on === 'task' ? error : new ActionFailure(error.message, { ...output, setup, blame: blamed });
}

export function gitOf({ workspace, signal, env }: Attempt): Git {
  return new Git(workspace.root, signal, env);
}

export function withVariables<Owner extends ProcessOwner>(
  owner: Owner,
  variables: Record<string, string>,
): Owner {
  return { ...owner, env: { ...owner.env, ...variables } };
}

export function runSetup({ setup }: Config['worktree'], cwd: string, attempt: Attempt): Promise<void> {
  return runSetting('worktree.setup', setup, cwd, attempt);
}

/** A failure is only logged, since the checkout's work has ended by then. */
export function runTeardown(
  { teardown }: Config['worktree'],
  cwd: string,
  owner: SettingOwner & Pick<Attempt, 'log'>,
): Promise<void> {
  const signal = AbortSignal.any([owner.signal, AbortSignal.timeout(TEARDOWN_MS)]);
  return runSetting('worktree.teardown', teardown, cwd, { ...owner, signal }).catch((error: unknown) => {
    owner.signal.throwIfAborted();
    owner.log.warn({ folder: cwd }, owner.secrets.redact(messageOf(error)));
  });
}

async function runSetting(
  name: string,
  command: string | undefined,
  cwd: string,
  owner: SettingOwner,
): Promise<void> {
  if (command === undefined) return;
  const { script, env } = new Renderer({ ...owner.variables, secrets: owner.secrets.values }).command(
    command,
  );
  await runProcess(
    { argv: ['/bin/sh', '-c', script], cwd, env, sandbox: { checkout: cwd }, input: '' },
    owner,
  ).catch((error: unknown) => {
    const output = error instanceof ActionFailure ? error.output : undefined;
    const message = [`${name} ${messageOf(error)}`, ...withheldNotes(output?.withheldEnv)].join('. ');
    throw new CommandFailed(message, output);
  });
}

/** A task starts as another ends, and that one's checkout is ready sooner than a new one. */
async function untilOneIsFreed(attempt: Attempt): Promise<void> {
  const { workspace, signal } = attempt;
  const deadline = Date.now() + FREEING_MS;
  const hasEnded = ({ subject }: Worktree): Promise<boolean> =>
    attempt
      .api(({ tasks }) => tasks.get(subject))
      .then(
        ({ status }) => status === 'done',
        () => false,
      );
  if (Slot.idle(workspace, 'task').length > 0) return;
  const others = (await Worktree.list(workspace)).filter(
    ({ kept, record }) => !kept && record.link !== undefined,
  );
  const ended = await Promise.all(others.map(hasEnded));
  const isFreeing = ({ subject }: Worktree, index: number): boolean => {
    const { hasRecord, kept } = new Worktree(workspace, subject);
    return ended[index] === true && hasRecord && !kept;
  };
  while (Slot.idle(workspace, 'task').length === 0 && others.some(isFreeing) && Date.now() < deadline)
    await sleep(LOOK_MS, undefined, { signal });
}

/** Sets the variables by which a setup tells worktrees apart. One of the queue's checkouts has a made-up `subject`. */
export function asTask<Owner extends SettingOwner>(
  attempt: Owner,
  subject: string,
  { branch, folder }: Pick<Worktree, 'branch' | 'folder'>,
): Owner {
  const { taskId, chainId } = parseTaskName(subject);
  const task = { id: taskId, chainId, branch, worktree: folder };
  return { ...attempt, variables: { ...attempt.variables, taskId, chainId, branch, task } };
}

/**
 * The history is asked only if the configuration gives sessions worktrees, since an action that asks for a worktree by
 * itself writes the record at once.
 */
export async function hasWorktree(
  { hasRecord, subject }: Worktree,
  areWorktreesInUse: boolean | undefined,
  attempt: Attempt,
): Promise<boolean> {
  if (hasRecord || !areWorktreesInUse) return hasRecord;
  const { items } = await attempt.api(({ events }) =>
    events.list({ type: WORKTREE_REQUESTED, subject, limit: 1 }),
  );
  return items.length > 0;
}
