import { HooklineError } from '#contracts';
import type { Draft, Fact, HooklineEvent } from '#contracts';

/** An event with its place in its stream. It has no `position` while it waits to be committed. */
export type StreamEvent<F extends Fact<string, unknown>> = Draft<F> &
  Partial<Pick<HooklineEvent, 'stream' | 'streamversion' | 'position'>>;

/** The facts to append. A rule that has more to tell its caller than they do adds an `answer`. */
export type Decision<F, Answer = never> = F[] | { facts: F[]; answer?: Answer };

/** The rules of one kind of stream. They are pure: whatever they need from elsewhere comes in the command. */
export interface Decider<State, Command, F extends Fact<string, unknown>, Answer = never> extends StreamFold<
  State,
  F
> {
  /** Refuses a command by throwing a `HooklineError`. */
  decide: (state: State, command: Command, now: string) => Decision<F, Answer>;
}

export interface StreamFold<State, F extends Fact<string, unknown>> {
  initialState: State;
  /** The state after the events that directly follow it. The given state stays as it is. */
  evolve: (state: State, events: StreamEvent<F>[]) => State;
  /** A state's rough size in bytes. With it, states are cached, and commands that queue for one stream share a commit. */
  sizeOf?: (state: State) => number;
}

/** A decider for a short stream, whose state is its events. */
export function deciderOnHistory<Command, F extends Fact<string, unknown>, Answer = never>(
  decide: Decider<StreamEvent<F>[], Command, F, Answer>['decide'],
): Decider<StreamEvent<F>[], Command, F, Answer> {
  return { initialState: [], evolve: (history, events) => [...history, ...events], decide };
}

/** The decider for a fact that nothing in its stream can refuse, such as the first. The command is the fact. */
export function recorder<F extends Fact<string, unknown>>(): Decider<undefined, F, F> {
  return { initialState: undefined, evolve: () => undefined, decide: (_, fact) => [fact] };
}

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
