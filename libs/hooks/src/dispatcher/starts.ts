import { asRunRequest, inlineHooks, causedByExecution, idOfStep, stepRequestedBy } from '#contracts';
import type { Action, Draft, HooklineEvent } from '#contracts';
import type { ExecutionStart, Triggered } from '#engine';
import { SOURCE } from '#engine/dispatch';
import { draft, newId, requestedExecutionId } from '#engine/store';
import type { Definitions } from '../definitions.js';
import { isCounted, plan } from '../planner.js';
import type { CausedExecutions } from './caused-executions.js';

export function startsFor(
  event: HooklineEvent,
  definitions: Definitions,
  caused: CausedExecutions,
): Draft<ExecutionStart>[] {
  const isProgress = event.stream !== undefined && event.data.firstCompletion === true;
  const parentId = isProgress ? undefined : event.executionid;
  const request = asRunRequest(event)?.data;
  const startOf = (hookId: string, hookName: string, actions: Action[]): Triggered => ({
    executionId: request ? requestedExecutionId(event.stream ?? '', request.number, hookId) : newId(),
    hookId,
    hookName,
    eventId: event.id,
    eventType: request?.trigger.type ?? event.type,
    awaitedBy: request && event.stream,
    uncounted: !isCounted(event) || undefined,
    parentId,
    actions,
  });
  const record = (fact: ExecutionStart): Draft<ExecutionStart> => {
    const start = { ...fact, subject: event.subject };
    caused.add(start);
    const cause = causedByExecution(event, start.data.executionId);
    return draft(start, { source: SOURCE, time: new Date().toISOString(), cause });
  };

  const step = stepRequestedBy(event);
  if (step) {
    const data = startOf(idOfStep(step), step.name, [step.action]);
    return [record({ type: '@execution:triggered', data: { ...data, carried: true } })];
  }
  return plan(event, definitions, caused.ancestry(parentId)).flatMap((planned) => {
    if (planned.verdict === 'disabled' || planned.verdict === 'unmatched') return [];
    // A skip that a skip caused is not recorded, or a hook on execution:skipped would loop on its own refusals.
    if (planned.verdict === 'limited' && event.type === 'execution:skipped') return [];
    const { hook } = planned;
    const data = {
      ...startOf(hook.id, hook.name, hook.actions),
      carried: inlineHooks(event).includes(hook) || undefined,
    };
    return record(
      planned.verdict === 'run'
        ? { type: '@execution:triggered', data: { ...data, pace: planned.pace } }
        : { type: 'execution:skipped', data: { ...data, error: planned.reason, cycle: planned.cycle } },
    );
  });
}
