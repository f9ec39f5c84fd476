import { HooklineError } from '#contracts';
import type { Draft, Fact, HooklineEvent } from '#contracts';

/** An event has no `position` until it is committed. */
export type StreamEvent<F extends Fact<string, unknown>> = Draft<F> &
  Partial<Pick<HooklineEvent, 'stream' | 'streamversion' | 'position'>>;

export type Decision<F, Answer = never> = F[] | { facts: F[]; answer?: Answer };

/** A decider is pure: whatever it needs from elsewhere comes in the command. */
export interface Decider<State, Command, F extends Fact<string, unknown>, Answer = never> extends StreamFold<
  State,
  F
> {
  /** Refuses a command by throwing a `HooklineError`. */
  decide: (state: State, command: Command, now: string) => Decision<F, Answer>;
}

export interface StreamFold<State, F extends Fact<string, unknown>> {
  initialState: State;
  /** Must not change the given state. */
  evolve: (state: State, events: StreamEvent<F>[]) => State;
  /** A state's rough size in bytes. With it, states are cached, and commands that queue for one stream share a commit. */
  sizeOf?: (state: State) => number;
}

export function deciderOnHistory<Command, F extends Fact<string, unknown>, Answer = never>(
  decide: Decider<StreamEvent<F>[], Command, F, Answer>['decide'],
): Decider<StreamEvent<F>[], Command, F, Answer> {
  return { initialState: [], evolve: (history, events) => [...history, ...events], decide };
}

/** The decider for a fact that nothing in its stream can refuse, such as the first. The command is the fact. */
export function recorder<F extends Fact<string, unknown>>(): Decider<undefined, F, F> {
  return { initialState: undefined, evolve: () => undefined, decide: (_, fact) => [fact] };
}

/** Views try each command through this, so that no client repeats a rule. */
export function isAccepted(decide: () => unknown): boolean {
  try {
    decide();
    return true;
  } catch (error) {
    if (error instanceof HooklineError) return false;
    throw error;
  }
}

/** `now` says how the thing stands, such as "in-review". */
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
