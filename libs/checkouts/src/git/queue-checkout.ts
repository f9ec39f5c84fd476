import { join } from 'node:path';
import { digestOf } from '#contracts/branch-names';
import type { Git } from '#git';
import type { Prepared, Workspace } from '#workspace';
import { Checkout } from './checkout.js';
import type { Preparation, Start } from './checkout.js';
import { Origin } from './own-repository.js';
import { Slot, slotVariables } from './slots.js';

/** A checkout in which a commit is tested. It belongs to no task, and nothing in it is kept as work. */
export interface QueueCheckout {
  folder: string;
  /** `HOOKLINE_SLOT` and `HOOKLINE_PORT`. */
  variables: Record<string, string>;
  inside: Git;
  make(start: Omit<Start, 'branch'>, how: Preparation): Promise<Prepared>;
  withUserHooks(): Promise<Git>;
}

/** `source` is in the user's checkout, at the folder from which files are copied. Uses with the same `name` take turns. */
export async function withQueueCheckout<Result>(
  source: Git,
  workspace: Workspace,
  { name, root }: { name: string; root?: string },
  work: (checkout: QueueCheckout) => Promise<Result>,
): Promise<Result> {
  const holder = `queue:${digestOf(`${source.cwd}\0${name}`, 12)}`;
  return source.holding(join(await source.sharedFolder(), 'hookline-locks', holder), async (locked) => {
    const origin = await Origin.of(locked);
    const slot = await Slot.take(workspace, { kind: 'queue', holder, root }, locked.signal);
    const checkout = new Checkout(origin, workspace, slot, slot.path, source.cwd);
    try {
      return await work({
        folder: checkout.folder,
        variables: slotVariables(workspace, slot.number),
        inside: checkout.inside,
        make: (start, how) => checkout.make(start, how),
        withUserHooks: () => origin.restoreIn(checkout.inside),
      });
    } finally {
      // The next use with this name takes the slot again.
      await slot.giveBack(slot.path, locked.signal).catch(() => undefined);
    }
  });
}

/** Whether the user has a git hook that `git merge` runs before it commits. */
export async function hasMergeHooks(git: Git): Promise<boolean> {
  return (await Origin.of(git)).hooks.hasAny('pre-merge-commit', 'prepare-commit-msg', 'commit-msg');
}
