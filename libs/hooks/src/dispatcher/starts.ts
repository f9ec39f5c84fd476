import { asHookRequest, inlineHooks, causedByExecution } from '#contracts';
import type { Draft, HooklineEvent } from '#contracts';
import { draft, newId, requestedExecutionId } from '#engine/store';
import { SOURCE } from '../../../engine/src/dispatch/dispatch.js';
import type { ExecutionStart } from '../../../engine/src/execution.js';
import type { Definitions } from '../definitions.js';
import { isCounted, plan } from '../planner.js';
import type { CausedExecutions } from './caused-executions.js';

/** The first record of each execution that an event gives rise to. */
export function startsFor(
  event: HooklineEvent,
  definitions: Definitions,
  caused: CausedExecutions,
): Draft<ExecutionStart>[] {
  const isProgress = event.stream !== undefined && event.data.firstCompletion === true;
  const parentId = isProgress ? undefined : event.executionid;
  const request = asHookRequest(event)?.data;

  return plan(event, definitions, caused.ancestry(parentId)).flatMap((planned) => {
    if (planned.verdict === 'disabled' || planned.verdict === 'unmatched') return [];
    // A skip that a skip caused is not recorded, or a hook on execution:skipped would loop on its own refusals.
    if (planned.verdict === 'limited' && event.type === 'execution:skipped') return [];

    const { id: hookId, name: hookName, actions } = planned.hook;
    const data = {
      executionId: request ? requestedExecutionId(event.stream ?? '', request.number, hookId) : newId(),
      hookId,
      hookName,
      eventId: event.id,
      eventType: request?.trigger.type ?? event.type,
      awaitedBy: request && event.stream,
      carried: inlineHooks(event).includes(planned.hook) || undefined,
      uncounted: !isCounted(event) || undefined,
      parentId,
      actions,
      pace: planned.verdict === 'run' ? planned.pace : undefined,
    };
    const start: ExecutionStart =
      planned.verdict === 'run'
        ? { type: '@execution:triggered', subject: event.subject, data }
        : {
            type: 'execution:skipped',
            subject: event.subject,
            data: { ...data, error: planned.reason, cycle: planned.cycle },
          };
    caused.add(start);
    return draft(start, {
      source: SOURCE,
      time: new Date().toISOString(),
      cause: causedByExecution(event, data.executionId),
    });
  });
}
