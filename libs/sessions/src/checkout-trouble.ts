import { isLasting } from '#contracts';
import { blameOf } from './session-facts.js';
import type { RunResult } from './session-facts.js';

/** Why a session's checkout could not be made, through no fault of its task's. */
export interface CheckoutTrouble {
  error: string;
  /** The `worktree.setup` that was in force. Another one is tried at once. */
  setup?: string;
  inARow: number;
  isLasting: boolean;
  /** Unset once the session may try again. */
  until?: string;
}

const FIRST_WAIT_MS = 2000;
const LONGEST_WAIT_MS = 5 * 60_000;

export function afterFailedCheckout(
  earlier: CheckoutTrouble | undefined,
  { output, error = '' }: RunResult,
  time: string,
): CheckoutTrouble {
  const inARow = (earlier?.inARow ?? 0) + 1;
  const wait = Math.min(FIRST_WAIT_MS * 2 ** (inARow - 1), LONGEST_WAIT_MS);
  return {
    ...{ error, setup: output?.setup as string | undefined, inARow },
    isLasting: isLasting(inARow, blameOf({ output })),
    until: new Date(Date.parse(time) + wait).toISOString(),
  };
}
