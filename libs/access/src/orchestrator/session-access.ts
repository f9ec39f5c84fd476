import type { AttemptId } from '#contracts';
import type { Identity, Scope } from '#engine/http';
import { Secrets } from '#sdk/secrets';

export abstract class SessionAccess {
  abstract identify(run: AttemptId): Promise<Identity | undefined>;
  abstract refuseIfStopped(scope: Scope): Promise<void>;
  abstract secrets(): Promise<Secrets>;
}
