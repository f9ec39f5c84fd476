import { isVendor } from '#contracts';
import type { Config } from '#contracts';
import { describeLimit } from '#sessions';
import type { SessionState, UsageLimit, UsageLimits } from '#sessions';
import type { Finding } from './finding.js';
import type { DismissedAt } from './past-trouble.js';

/** An outage of this length may be a wrong address or a proxy, which no wait mends. */
const LONG_OUTAGE_MS = 30 * 60_000;
/** A CLI with no sign-in or credit gives up sooner than this. */
const PROVEN_MS = 60_000;

const ADVICE = {
  'signed-out': 'Sign in again',
  'no-credit': 'Add credit',
  outage: "Check the network and the provider's status",
};

/** One finding for each runner that a person must see to, however many sessions wait for it. */
export function runnerFindings(
  limits: UsageLimits,
  running: SessionState[],
  { config, now, dismissedAt }: { config: Config; now: number; dismissedAt: DismissedAt },
): Finding[] {
  const worksAgain = ({ runner, until }: UsageLimit): boolean =>
    running.some(({ session, run }) => {
      const start = Date.parse(run?.startedAt ?? '');
      return session.runner === runner && start >= until && now - start > PROVEN_MS;
    });
  return [...limits.values()].flatMap((limit): Finding[] => {
    const { runner, cause, since, until, error } = limit;
    const type = config.runners[runner]?.type;
    if (cause === 'usage-limit' || type === undefined) return [];
    if (cause === 'outage' ? until - Date.parse(since) < LONG_OUTAGE_MS : worksAgain(limit)) return [];
    if ((dismissedAt('runner', runner) ?? '') >= since) return [];
    return [
      {
        kind: 'runner',
        subject: runner,
        text: `Runner ${describeLimit(limit)}. ${ADVICE[cause]}, and its work goes on by itself. Its last run ended with: ${error}`,
        since,
        dismissible: true,
        ...(cause === 'signed-out' && isVendor(type) && { remedy: { kind: 'sign-in', id: type } }),
      },
    ];
  });
}
