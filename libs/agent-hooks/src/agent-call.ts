import { GUARDED_AGENT_EVENTS, HOOK_REQUESTED, isUnfinished, LIMITS, trimJson } from '#contracts';
import type { AgentFact, AgentVerdict, HookRequest, InlineHook } from '#contracts';
import { currentStep, deciderOnHistory, explainFailure, failureOf, MAX_FAILURES } from '#engine';
import type { ExecutionState, StreamEvent } from '#engine';

/** The stops of one conversation share a stream, so that their refusals can be counted. Any other call has its own. */

export type AgentGuardRequest = HookRequest<{ trigger: AgentFact; guarding: object }>;
export type AgentCallFact = AgentGuardRequest | AgentFact;

export type Denial = { hookName: string; reason: string };

type AgentCallCommand = { stopRetries: number } & (
  | { do: 'report'; call: AgentFact; guards: InlineHook[]; denials: Denial[] }
  | { do: 'settle'; request: StreamEvent<AgentGuardRequest>; executions: (ExecutionState | undefined)[] }
);

export const AGENT_CALL = deciderOnHistory<AgentCallCommand, AgentCallFact>((history, command) => {
  if (command.do === 'report') return requestAgentCall(history, command.call, command);
  const { request, executions, stopRetries } = command;
  return outcomeIn(history, request) ? [] : settleAgentCall(history, request, executions, stopRetries);
});

export function outcomeIn<Event extends StreamEvent<AgentCallFact>>(
  events: Event[],
  { id }: { id: string },
): Event | undefined {
  return events.find(({ type, causationid }) => type !== HOOK_REQUESTED && causationid === id);
}

/** With `denials` the verdict is known, so the event follows at once. The guards still run and are recorded. */
function requestAgentCall(
  history: AgentCallFact[],
  call: AgentFact,
  { guards, denials, stopRetries }: { guards: InlineHook[]; denials: Denial[]; stopRetries: number },
): AgentCallFact[] {
  const trigger = withLongValuesCut(call);
  if (guards.length === 0) return [withVerdict(history, trigger, [], stopRetries)];
  const request: AgentGuardRequest = {
    type: HOOK_REQUESTED,
    subject: call.subject,
    data: { number: history.length + 1, hooks: guards, trigger, guarding: {} },
  };
  if (denials.length === 0) return [request];
  return [request, withVerdict(history, trigger, denials.map(explainDenial), stopRetries)];
}

function settleAgentCall(
  history: AgentCallFact[],
  request: AgentGuardRequest,
  executions: (ExecutionState | undefined)[],
  stopRetries: number,
): AgentFact[] {
  const ended = executions.flatMap((each) => (each && !isUnfinished(each.status) ? each : []));
  if (ended.length < executions.length) return [];
  const failures = ended.filter(({ status }) => status !== 'succeeded').map(explainFailedGuard);
  return [withVerdict(history, request.data.trigger, failures, stopRetries)];
}

export function verdictOf({ data }: AgentFact): AgentVerdict {
  return data.denied ? { denied: true, reason: data.reason } : { denied: false, warning: gaveUpNotice(data) };
}

export function gaveUpNotice({ agent, gaveUpAfter, reason }: AgentFact['data']): string | undefined {
  if (gaveUpAfter === undefined) return undefined;
  return `Hookline gave up and let ${agent} stop, after sending it back ${gaveUpAfter === 1 ? 'once' : `${gaveUpAfter} times`} (agentHooks.stopRetries). ${reason}`;
}

function withVerdict(
  history: AgentCallFact[],
  call: AgentFact,
  failures: string[],
  stopRetries: number,
): AgentFact {
  if (!GUARDED_AGENT_EVENTS.includes(call.type)) return call;
  if (failures.length === 0) return { ...call, data: { ...call.data, denied: false } };
  const verdicts = history.flatMap((fact) => (fact.type === 'agent:stopping' ? fact.data.denied : []));
  const inARow = verdicts.length - 1 - verdicts.lastIndexOf(false);
  const gaveUpAfter = inARow >= stopRetries ? inARow : undefined;
  const reason = failures.slice(0, MAX_FAILURES).join('\n');
  return { ...call, data: { ...call.data, denied: gaveUpAfter === undefined, reason, gaveUpAfter } };
}

function explainFailedGuard(execution: ExecutionState): string {
  const { action, output } = currentStep(execution);
  return action.type === 'deny' && typeof output?.reason === 'string'
    ? explainDenial({ hookName: execution.trigger.hookName, reason: output.reason })
    : `The ${explainFailure(failureOf(execution))}`;
}

function explainDenial({ hookName, reason }: Denial): string {
  return `Denied by guard "${hookName}": ${reason}`;
}

function withLongValuesCut(call: AgentFact): AgentFact {
  const cuts = (['prompt', 'command', 'toolInput', 'fileName'] as const).flatMap((name) => {
    const value = call.data[name] ?? null;
    const kept = trimJson(value, LIMITS.agentValueBytes);
    return kept === value ? [] : [[name, kept] as const];
  });
  if (cuts.length === 0) return call;
  return { ...call, data: { ...call.data, ...Object.fromEntries(cuts), trimmed: true } };
}
