import { join } from 'node:path';
import { digestOfFile, hasMergeHooks, updateChainBranch, withQueueCheckout } from '#checkouts/git';
import type { QueueCheckout } from '#checkouts/git';
import { asTask, runTeardown, withVariables } from '#checkouts/worker';
import { messageOf } from '#contracts';
import type { WorktreeSettings } from '#contracts';
import { ActionFailure, killLeftovers } from '#engine/worker';
import type { Attempt } from '#engine/worker';
import { GitError, HookRefusal, pathList, setRefs, tipOfTarget } from '#git';
import type { Git } from '#git';
import { isJoining } from '../queue.js';
import type { VerifyResult, VerifyStep } from '../steps.js';
import { Candidate } from './candidate.js';
import { CheckFailed, Checks } from './checks.js';
import { Resolver } from './resolver.js';
import { fetchRequiredBranch, fetchTarget, queueRefsOf } from './target.js';

type Request = VerifyStep & { worktreeSettings: WorktreeSettings };

/** A setup that hangs on a candidate must end as its failure, before the whole step times out. */
const SETUP_TIMEOUT_MS = 30 * 60_000;

export async function verify(git: Git, request: Request, attempt: Attempt): Promise<VerifyResult> {
  const { target, entries, push, onRemote, lane, passed } = request;
  const joined = entries.find(isJoining)?.branch;
  if (joined) await updateChainBranch(git, attempt.workspace, joined);
  const base = onRemote ? (await fetchRequiredBranch(git, target)).commit : await tipOfTarget(git, target);
  const checks = new Checks();
  const candidate = new Candidate(git, request, base, attempt, new Resolver(git, request, checks, attempt));
  const remote = push ? await fetchTarget(git, target) : undefined;
  if (!onRemote && lane === undefined) await candidate.takeRemote(remote);
  await candidate.mergeEntries(entries.map((entry) => ({ ...entry, commit: request.head ?? entry.commit })));

  const { merged, conflicts, deferred } = candidate;
  const changesNothing = !joined && candidate.tip === base && (!push || remote?.commit === base);
  if (entries.length > 0 && (merged.length === 0 || changesNothing))
    return { base, candidate: base, merged, conflicts, deferred, ...checks.output };

  let failure: VerifyResult['failure'];
  const place = {
    name: `verify ${target}${lane === undefined ? '' : `:${lane}`}`,
    root: request.worktreeSettings.root,
  };
  // `git gc` must leave the objects of a candidate that may land.
  const keep = (): Promise<void> =>
    setRefs(git, lane === undefined ? { [queueRefsOf(target).candidate]: candidate.tip } : {});
  await keep();
  const hasPassed = passed?.tree === candidate.content;
  if (hasPassed)
    checks.keep({ stdout: `This tree has passed: "hookline executions show ${passed.executionId}"` });
  const hasHooks = lane === undefined && (await hasMergeHooks(git));
  if (!hasPassed || hasHooks)
    await withQueueCheckout(git, attempt.workspace, place, async (checkout) => {
      const { folder, inside } = checkout;
      const asQueue = asTask(withVariables(attempt, checkout.variables), 'landing/landing', {
        branch: target,
        folder,
      });
      try {
        const prepared = await checkOut(
          checkout,
          { commit: candidate.tip, trusted: base, isFresh: request.isFresh },
          checks,
          request.worktreeSettings,
          asQueue,
        );
        for (const command of hasPassed ? [] : request.verify) {
          await checks.run(command, 'landing.verify', folder, asQueue);
          failOnChangedFiles(command.command, prepared, await trackedChanges(inside, candidate.tip));
        }
        // The user's git hooks come last: they need the setup, and what they do can then not affect the commands.
        if (hasHooks) await runHooks(candidate, await checkout.withUserHooks(), checks);
      } catch (error) {
        if (!(error instanceof CheckFailed)) throw new ActionFailure(messageOf(error), checks.output);
        ({ failure } = error);
      } finally {
        await runTeardown(request.worktreeSettings, folder, asQueue);
        // A server that the commands left running would answer for the next candidate.
        await killLeftovers(attempt);
      }
    });
  await keep();
  return {
    base,
    candidate: candidate.tip,
    tree: candidate.content,
    merged,
    conflicts,
    deferred,
    failure,
    ...checks.output,
  };
}

async function trackedChanges(top: Git, commit: string): Promise<Map<string, string>> {
  const paths = await top.names(
    'diff',
    '--name-only',
    '-z',
    '--no-renames',
    '--ignore-submodules=untracked',
    commit,
    '--',
  );
  return new Map(paths.map((path) => [path, digestOfFile(join(top.cwd, path))]));
}

/** Only the commit lands, so a command that passes on files it has changed proves nothing. */
function failOnChangedFiles(command: string, before: Map<string, string>, after: Map<string, string>): void {
  const changed = [...new Set([...before.keys(), ...after.keys()])].filter(
    (path) => before.get(path) !== after.get(path),
  );
  if (changed.length > 0)
    throw new CheckFailed(
      command,
      `it changed tracked files: ${pathList(changed)}; run it before the submit, so that its changes are committed`,
    );
}

/** Returns the changes that the setup has made to tracked files. */
async function checkOut(
  checkout: QueueCheckout,
  start: Parameters<QueueCheckout['make']>[0],
  checks: Checks,
  settings: WorktreeSettings,
  attempt: Attempt,
): Promise<Map<string, string>> {
  const { setup: command = '' } = settings;
  try {
    const { generated } = await checkout.make(start, {
      ...settings,
      runSetup: (folder) =>
        checks.run({ command, timeout: SETUP_TIMEOUT_MS, retry: 0 }, 'worktree.setup', folder, attempt),
      note: (stderr) => {
        checks.keep({ stderr });
      },
    });
    return new Map(
      Object.entries(generated).flatMap(([path, { digest, entry }]) => (entry ? [[path, digest]] : [])),
    );
  } catch (error) {
    if (error instanceof CheckFailed) error.failure.isOfSetup = true;
    // A task may have committed what cannot be checked out, such as a name that is too long.
    throw error instanceof GitError ? new CheckFailed('git checkout', error.message) : error;
  }
}

async function runHooks(candidate: Candidate, inside: Git, checks: Checks): Promise<void> {
  try {
    await candidate.runHooks(inside);
  } catch (error) {
    if (!(error instanceof HookRefusal)) throw error;
    const printed = { stderr: error.output };
    checks.keep(printed);
    const hint = error.hook === 'pre-merge-commit' ? '' : '; submit it with a --message that the hook takes';
    throw new CheckFailed(error.hook, `this git hook refused the commit${hint}`, printed);
  }
}
