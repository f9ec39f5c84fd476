import { HooklineError } from '#contracts';

/** Whether a decision accepts its command. Views try each command in this way, so that no client repeats a rule. */
export function isAccepted(decide: () => unknown): boolean {
  try {
    decide();
    return true;
  } catch (error) {
    if (error instanceof HooklineError) return false;
    throw error;
  }
}

/** Refuses a command that was meant for another version. `now` says how the thing stands, such as "in-review". */
export function requireVersion(
  ifVersion: number | undefined,
  { what, version, now }: { what: string; version: number; now: string },
): void {
  if (ifVersion === undefined || ifVersion === version) return;
  throw new HooklineError(
    'conflict',
    `${what} has changed since you saw it, and is now ${now}; look at it again`,
    {
      version,
    },
  );
}
