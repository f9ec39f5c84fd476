import type { WorkToCommit } from '#checkouts/git';
import { LIMITS, shortened } from '#contracts';
import type { Attempt } from '#engine/worker';
import { HookRefusal } from '#git';
import type { Git } from '#git';
import { secretsIn } from '#review/git-worker';

/** The message of the first commit that the author made itself. Its later ones mostly mend that. */
export async function firstOwnMessage(
  git: Git,
  tip: string,
  base: string,
  head: string,
): Promise<string | undefined> {
  const log = ['log', '-z', '--reverse', '--no-merges', '--first-parent', '--format=%B'];
  const [first] = await git.names(
    ...log,
    '--invert-grep',
    '--grep=^Hookline-Cause: ',
    head,
    '--not',
    tip,
    base,
    '--',
  );
  return shortened(first?.trim() ?? '', LIMITS.commitMessageLength) || undefined;
}

/** The merge queue would find the same, but only after the review. */
export async function refuseBadMessage(
  work: WorkToCommit,
  message: string,
  { secrets }: Attempt,
): Promise<void> {
  const [secret] = await secretsIn('message', message, secrets.names);
  if (secret) throw new Error(`its message or summary holds ${secret.name}; submit it without that`);
  await work.checkMessage(message).catch((error: unknown) => {
    if (!(error instanceof HookRefusal)) throw error;
    throw new Error(
      `the git hook ${error.hook} refuses the commit message "${message.split('\n', 1).join()}"; submit it with a --message that the hook takes\n${error.output}`.trim(),
    );
  });
}
