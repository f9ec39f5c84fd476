import type { Finding } from '#contracts/findings';
import type { Attempt } from '#engine/worker';
import type { Git } from '#git';
import { findingsOf, refusalsIn } from '#review/git-worker';
import type { Work } from '#review/git-worker';
import type { CommitStep } from '../steps.js';

/** Throws for a secret or an oversized file. `main` is in the user's workspace, whose repository has the commits. */
export async function refuseUnsafeWork(main: Git, work: Work, { secrets }: Attempt): Promise<void> {
  const refusals = await refusalsIn(await main.top(), work, secrets.names);
  if (refusals.length === 0) return;
  throw new Error(
    `${refusals.join('; ')}. Take that out of the work, or have git ignore it. If a commit holds it, also run "git reset ${work.from.slice(0, 12)}", which keeps your files and drops the commits`,
  );
}

/**
 * `merged` is the target's tip with the task's work in it. A merge may put a change under another name than the task
 * gave it, in a folder that the target has renamed.
 */
export async function findingsIn(
  main: Git,
  { own, merged }: Record<'own' | 'merged', Pick<Work, 'from' | 'to'>>,
  { rules = { verify: [], protect: [] } }: CommitStep,
): Promise<Finding[] | undefined> {
  const findings = await findingsOf(main, own, rules);
  const others = own.from === merged.from ? [] : await findingsOf(main, merged, rules);
  const isNew = ({ kind, file }: Finding): boolean =>
    kind === 'protected-file' && !findings.some((each) => each.kind === kind && each.file === file);
  const all = [...others.filter(isNew), ...findings];
  return all.length > 0 ? all : undefined;
}
