import {
  asRunRequest,
  stepRequestedBy,
  isInStream,
  SCHEDULE_DUE,
  scheduleDataOf,
  scheduleNote,
  triggerOf,
  valueAt,
} from '#contracts';
import type { InlineHook, Hook, HooklineEvent } from '#contracts';
import type { Execution } from '#engine/api';
import type { Why } from '#history/api';
import { conditionVariables } from './condition-variables.js';
import { unmetCondition } from './conditions.js';
import type { Definitions } from './definitions.js';
import { executionNotes } from './execution-notes.js';
import { isImported, matchHooks, planWithoutLimits } from './planner.js';
import type { PlannedHook } from './planner.js';

type Finding = Omit<Why['hooks'][number], 'hookId' | 'hookName'>;

export interface Evidence {
  then: Definitions;
  now: Definitions;
  executions: Execution[];
  undispatched?: string;
  isPruned?: boolean;
}

export function explain(
  event: HooklineEvent,
  { then, now, executions, undispatched, isPruned }: Evidence,
): Omit<Why, 'event'> {
  if (isImported(event)) return { note: 'It was imported, which fires no hook.', hooks: [] };
  const step = stepRequestedBy(event);
  if (step) return { note: `It asks for Hookline's own step ${step.name}, and fires no hook.`, hooks: [] };
  const isRequest = asRunRequest(event) !== undefined;
  // The loop limits are not judged again, since the executions record what the dispatcher found.
  const planned = planWithoutLimits(event, then.index);
  const guards = isRequest ? [] : matchHooks(event, then.index, 'before');
  const judged = new Set([...planned, ...guards].map(({ hook }) => hook.id));
  const later = isRequest
    ? []
    : now.index.triggeredBy(event.type, event.stream).filter(({ id }) => !judged.has(id));

  const about = ({ id, name }: InlineHook, finding: Finding): Why['hooks'][number] => ({
    hookId: id,
    hookName: name,
    ...finding,
  });
  const hooks = [
    ...missedScheduleHooks(event),
    ...guards.map((each) => about(each.hook, refusalOf(each, event) ?? asGuard(event))),
    ...planned.map((each) =>
      about(
        each.hook,
        refusalOf(each, event) ??
          outcomeOf(
            executions.find(({ hookId }) => hookId === each.hook.id),
            scheduleNote(event),
            isPruned && undispatched === undefined ? PRUNED : notYet(undispatched),
          ),
      ),
    ),
    ...later.map((hook) =>
      about(hook, {
        ran: false,
        verdict: 'undefined',
        reason: `it did not ${then.hooks.has(hook.id) ? 'have this trigger' : 'exist'} then`,
      }),
    ),
  ];
  return { note: hooks.length === 0 ? `No hook has a trigger for ${event.type}.` : undefined, hooks };
}

function refusalOf(planned: PlannedHook, event: HooklineEvent): Finding | undefined {
  if (planned.verdict === 'disabled') return { ran: false, verdict: 'disabled', reason: 'it was disabled' };
  if (planned.verdict !== 'unmatched') return undefined;
  const { condition: variable, hook } = planned;
  const [{ when }, variables] = [hook as Hook, conditionVariables({ ...triggerOf(event) })];
  const [expected = [], actual] = [when[variable], valueAt(variables, variable)];
  const reason = unmetCondition(when, variables) as string;
  return { ran: false, verdict: 'unmatched', reason, condition: { variable, expected, actual } };
}

function missedScheduleHooks(event: HooklineEvent): Why['hooks'] {
  const data = scheduleDataOf(event);
  if (!data || event.type === SCHEDULE_DUE) return [];
  const reason = `it was ${scheduleNote(event)}, and was skipped`;
  return [{ hookId: data.hookId, hookName: data.hookName, ran: false, verdict: 'missed', reason }];
}

function asGuard({ stream, data: { reason } }: HooklineEvent): Finding {
  if (isInStream({ stream }, 'agent') && typeof reason === 'string')
    return { ran: true, verdict: 'guard', reason: `it is one of this call's guards, which said: ${reason}` };
  return stream === undefined
    ? { ran: false, verdict: 'guard', reason: 'it is a guard, and an emitted event is no transition' }
    : { ran: true, verdict: 'guard', reason: 'it is a guard, and passed before this was recorded' };
}

const PRUNED: Finding = { ran: true, verdict: 'pruned', reason: 'its execution has ended, and was pruned' };

function notYet(reason = 'the event is not dispatched yet'): Finding {
  return { ran: false, verdict: 'waiting', reason };
}

function outcomeOf(
  execution: Execution | undefined,
  lateness: string | undefined,
  withoutExecution: Finding,
): Finding {
  if (!execution) return withoutExecution;
  const { executionId, status, error, waiting, supersededBy, actions } = execution;
  const found = (verdict: Finding['verdict'], reason: string): Finding => ({
    ran: verdict === 'ran',
    verdict,
    reason,
    executionId,
    status,
  });
  if (supersededBy !== undefined)
    return found('debounced', `debounced: event ${supersededBy} took its place`);
  if (status === 'skipped') return found('limited', error ?? status);
  if (status === 'queued') return found('waiting', `waiting: ${waiting ?? 'for a worker to claim it'}`);
  const detail = waiting === undefined ? error : `waiting: ${waiting}`;
  return found(
    status === 'succeeded' || actions.some(({ attempts }) => attempts > 0) ? 'ran' : 'cancelled',
    [status, detail, lateness, ...executionNotes(execution)].filter(Boolean).join('; '),
  );
}
