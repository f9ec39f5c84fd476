import { idInStream, isInStream } from '#contracts';
import { existingRow, readModel } from '#engine/store';
import type { Row } from '#engine/store';
import { evolveExecution, isExecutionStart, startExecution } from '../execution.js';
import type { ExecutionFact, ExecutionState } from '../execution.js';

export type ExecutionRow = Row<ExecutionState> & {
  hook_id: string;
  event_id: string;
  subject: string | null;
  status: string;
  awaited_by: string | null;
  /** Milliseconds since 1970. */
  triggered_at: number;
  duration: number | null;
};

export const EXECUTIONS = readModel<ExecutionRow, ExecutionFact>({
  name: 'executions',
  columns: {
    hook_id: 'text',
    event_id: 'text',
    subject: 'text',
    status: 'text',
    awaited_by: 'text',
    triggered_at: 'bigint',
    duration: 'bigint',
  },
  keyOf: (event) => (isInStream(event, 'execution') ? idInStream(event) : undefined),
  startsRow: isExecutionStart,
  evolve: (row, event) => {
    const state = isExecutionStart(event)
      ? startExecution(event)
      : evolveExecution(existingRow(row, event).state, event);
    const { hookId, eventId, awaitedBy = null } = state.trigger;
    const triggeredAt = Date.parse(state.triggeredAt);
    return {
      state,
      // A debounced execution is skipped, but nothing went wrong with it.
      status: state.supersededBy === undefined ? state.status : 'debounced',
      hook_id: hookId,
      event_id: eventId,
      subject: event.subject ?? null,
      awaited_by: awaitedBy,
      triggered_at: triggeredAt,
      duration: state.completedAt === undefined ? null : Date.parse(state.completedAt) - triggeredAt,
    };
  },
});
