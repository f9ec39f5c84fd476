import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode, messageOf } from '#contracts';
import { isTransient } from './http.js';

/** A listener or a handler that is running. */
export interface Subscription {
  /** Resolves when the server has registered the listener or handler. */
  ready: Promise<void>;
  /** Settles when the subscription has stopped. It rejects on what trying again cannot mend, such as a wrong token. */
  done: Promise<void>;
  /** Lets the work in hand finish, and stops. */
  close(): Promise<void>;
}

export interface SubscriptionOptions {
  /**
   * Called with errors from which it recovers by itself: an outage, or a failure of your function. Default: a line on
   * stderr.
   */
  onError?: (error: unknown) => void;
}

const RETRY_MS = 500;

export function subscribe(run: (signal: AbortSignal, isReady: () => void) => Promise<void>): Subscription {
  const stopping = new AbortController();
  let isReady = (): void => undefined;
  const known = new Promise<void>((resolve) => (isReady = resolve));
  const done = run(stopping.signal, isReady);
  return {
    // The promise is created only when it is asked for, so that a failure is not hidden in a promise that nobody awaits.
    get ready() {
      return Promise.race([known, done]);
    },
    done,
    close: () => {
      stopping.abort();
      return done;
    },
  };
}

export function reporter(name: string, { onError }: SubscriptionOptions): (error: unknown) => void {
  return onError ?? ((error) => process.stderr.write(`hookline: ${name}: ${messageOf(error)}\n`));
}

/** Repeats a call until the server answers, and reports an outage once. Returns `undefined` if it is stopped first. */
export async function untilAnswered<Answer>(
  call: () => Promise<Answer>,
  signal: AbortSignal,
  report: (error: unknown) => void,
): Promise<Answer | undefined> {
  for (let tries = 0; !signal.aborted; tries++) {
    try {
      return await call();
    } catch (error) {
      if (hasCode(error, 'ABORT_ERR')) break;
      if (!isTransient(error)) throw error;
      if (tries === 0) report(error);
      await pause(RETRY_MS, signal);
    }
  }
  return undefined;
}

export function pause(ms: number, signal: AbortSignal): Promise<void> {
  return sleep(ms, undefined, { signal }).catch(() => undefined);
}
