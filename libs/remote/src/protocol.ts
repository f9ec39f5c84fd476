import type { StartingPoint } from '#checkouts';
import { HooklineError, messageOf } from '#contracts';
import type { AttemptId, Config, ErrorCode } from '#contracts';
import { digestOf } from '#contracts/branch-names';
import type { Handover } from './api/routes.js';

/**
 * A remote worker talks to the orchestrator alone. That passes git's own protocol on to the git worker that has the user's
 * repository, and asks it the questions below.
 */
export const GIT_PATH = '/v1/repository/git';

export function gitProgramOf(method: string, path: string): string | undefined {
  return /^(?:GET \/info\/refs\?service=|POST \/)git-(upload-pack|receive-pack)$/.exec(
    `${method} ${path}`,
  )?.[1];
}

/** With a push: the scoped token of the attempt whose work it is. */
export const LEASE_HEADER = 'hookline-lease';

export const LEASE_ENDED = 'this worker does not hold that task, or its lease has ended';

/** From the orchestrator to the git worker: the one ref that a push may write. */
export const REF_HEADER = 'hookline-ref';

/** Where a task's commits wait between their push and their handover. */
export function incomingRef(task: string): string {
  return `refs/hookline/incoming/${digestOf(task, 16)}`;
}

export const ADDRESS_PATTERN = 'git-worker.address';

/** `secret` is a bearer token that only the bus is told. */
export type Address = { url: string; secret: string };

export const DESCRIBE_PATTERN = 'git-worker.describe';

export type DescribeRequest = Record<'copy' | 'send', string[]>;

type AboutTask = { task: string } & Pick<Config, 'sandbox' | 'inheritEnv'>;

export const SHARE_PATTERN = 'git-worker.share';

export type ShareRequest = AboutTask & { point: StartingPoint };

export const RECEIVE_PATTERN = 'git-worker.receive';

export type ReceiveRequest = AboutTask & Handover & { attempt: AttemptId };

/** Answered by the remote worker on which the task's agent runs. */
export const HANDOVER_PATTERN = 'agent-spawner.handover';

export interface HandoverRequest {
  /** The agent's run, as `HOOKLINE_CAUSE` has it. */
  cause: string;
  /** Fails if a commit would leave work out. */
  isWhole: boolean;
}

export type OrRefusal<Answer> = Answer | { refusal: string; code?: ErrorCode };

export function refusalOf(error: unknown): OrRefusal<never> {
  return { refusal: messageOf(error), code: error instanceof HooklineError ? error.code : undefined };
}
