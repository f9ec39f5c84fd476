import { firstCharacters, RUNNER_TROUBLE_WORDS } from '#contracts';
import type { JsonObject } from '#contracts';
import { ActionFailure, clip } from '#engine/worker';
import type { Secrets } from '#sdk';
import type { Conversation } from './open-conversation.js';
import type { AgentExit } from './run-agent.js';
import { splitUsage } from './usage.js';

const MAX_DENIALS = 50;
const DENIAL_CHARACTERS = 500;

export function reportedOutput(
  { report, wasStopped }: AgentExit,
  resumed: Conversation | undefined,
  secrets: Secrets,
): JsonObject {
  const { answer, totals, requests, conversationId = resumed?.id } = report;
  const { own, counted } = splitUsage(totals ?? {}, [...requests.values()], resumed?.usage ?? {});
  const hasStarted = report.conversationId !== undefined || requests.size > 0;
  // No CLI reports the request that was under way when it was stopped.
  const isPartial = wasStopped || report.isPartial === true || (hasStarted && totals === undefined);
  const denials = report.denials
    .slice(0, MAX_DENIALS)
    .map((call) => firstCharacters(secrets.redact(call), DENIAL_CHARACTERS));
  return {
    stdout: clip(secrets.redact(answer)),
    usage: { ...own, ...(isPartial && { partial: true }) },
    conversationId,
    conversationUsage: conversationId === undefined ? undefined : counted,
    denials: denials.length > 0 ? denials : undefined,
  };
}

export function failureOf(
  { report, error, blamed }: AgentExit,
  given: JsonObject,
): ActionFailure | undefined {
  if (error === undefined) return undefined;
  if (!blamed || blamed.on === 'task') return new ActionFailure(error, given);
  const output = { ...given, blame: blamed };
  if (!('cause' in blamed)) return new ActionFailure(error, output);
  const message = `it ${RUNNER_TROUBLE_WORDS[blamed.cause]}: ${error}`;
  if (blamed.cause !== 'usage-limit') return new ActionFailure(message, output, { postponed: true });
  const reset = new Date(report.resetsAt ?? NaN);
  const wait = reset.getTime() - Date.now();
  return new ActionFailure(
    message,
    { ...output, usageLimit: { until: Number.isNaN(wait) ? undefined : reset.toISOString() } },
    { postponed: true, retryAfter: wait > 0 ? wait : undefined },
  );
}
