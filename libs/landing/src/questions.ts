import type { Config } from '#contracts';
import type { ChangesPage, ChangesRequest } from '#review/git-worker';

/**
 * What the orchestrator asks the git worker about the repository. These are requests and not steps, so they take no
 * slot, store no event and delay no shutdown.
 */

export const PROBE_PATTERN = 'git-worker.probe';

export interface ProbeRequest {
  target: string;
  base: string;
  candidate?: string;
}

export const AUDIT_PATTERN = 'git-worker.audit';

export interface AuditRequest {
  target: string;
  /** The target's tip at the last audit. What happened up to there is not looked at again. */
  since?: string;
  /** Oldest first. */
  tasks: AuditedTask[];
}

/**
 * `landed` is the commit that brought `approved` to the target. If it brought a whole chain, `own` has this task's part.
 * `isHeld` is what was true at the last audit.
 */
export type AuditedTask = {
  subject: string;
  approved: string;
  landed?: string;
  own?: string;
  isHeld: boolean;
};

/** `note` says what of the work has since been undone. */
export type Standing = { subject: string } & (
  | { isHeld: true; commit: string; note?: string }
  | { isHeld: false; reason: string }
);

/** A task about which nothing is new has no standing. */
export type AuditAnswer = { tip: string; standings: Standing[] } | { refusal: string };

export const DIFF_PATTERN = 'git-worker.diff';

export interface DiffRequest extends ChangesRequest, Pick<Config, 'sandbox' | 'inheritEnv'> {
  subject: string;
  target?: string;
  /** The task's submitted commit. Without one, the diff is of its worktree as it is now. */
  submitted?: string;
  /** The merge or squash commit that brought the task to its target, once it has landed. */
  landed?: string;
}

export type DiffAnswer = ChangesPage | { refusal: string };
