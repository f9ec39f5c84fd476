import type { AttemptId } from '#contracts';
import type { Identity, Scope } from '#engine/http';
import { Secrets } from '#sdk/secrets';

/** What the guard needs to know of agents' sessions. The sessions feature provides it. */
export abstract class SessionAccess {
  /** Who holds the token of a session's run. Nobody does once that run has ended. */
  abstract identify(run: AttemptId): Promise<Identity | undefined>;
  /** Throws if the session may no longer start or move work. */
  abstract refuseIfStopped(scope: Scope): Promise<void>;
  /** The secrets to mask in what a session sends. */
  abstract secrets(): Promise<Secrets>;
}
