import type { JsonObject } from '#contracts';
import { ActionFailure } from '#worker';

/** How a run that ended at a usage limit is reported. A reset that is not a time to come is not known. */
export function usageLimitFailure(error: string, output: JsonObject, resetsAt = NaN): ActionFailure {
  const wait = new Date(resetsAt).getTime() - Date.now();
  const until = wait > 0 ? new Date(resetsAt).toISOString() : undefined;
  return new ActionFailure(
    `it is at a usage limit: ${error}`,
    { ...output, usageLimit: { until } },
    { postponed: true, retryAfter: until === undefined ? undefined : wait },
  );
}
