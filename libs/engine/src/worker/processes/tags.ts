import { digestOf } from '#contracts/branch-names';
import { setting } from '#workspace';
import type { Workspace } from '#workspace';
import type { Attempt } from '../attempt.js';
import { stopProcesses } from './process-tree.js';

/**
 * A process's tag is `SCOPE:CAUSE#LABEL`. A cause alone can be the same in another repository, in another namespace
 * and in a copy, and processes are searched for on the whole machine.
 */
export function tagScope({ root, dataDir }: Workspace): string {
  return `${digestOf([root, dataDir, setting('NAMESPACE') ?? 'hookline'].join('\0'), 16)}:`;
}

export function processTag({ workspace, env }: Pick<Attempt, 'workspace' | 'env'>, label = ''): string {
  return `${tagScope(workspace)}${env.HOOKLINE_CAUSE ?? ''}#${label}`;
}

export function killLeftovers(attempt: Attempt): Promise<void> {
  const start = processTag(attempt);
  return stopProcesses({ hasTag: (tag) => tag.startsWith(start) }, 0);
}

export function stopEarlierAttempts({ workspace, key }: Attempt): Promise<void> {
  const start = `${tagScope(workspace)}${key}/`;
  return stopProcesses({ hasTag: (tag) => tag.startsWith(start) });
}
