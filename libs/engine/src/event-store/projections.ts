import type { EntitySchema } from 'typeorm';
import { DEFINITIONS_STREAM, idInStream, isInStream, isOnBoard, isReserved, isUnfinished } from '#contracts';
import type { DefinitionFact, Fact, HooklineEvent } from '#contracts';
import { READ_MODELS } from '#engine/store';
import type {
  ChainRow,
  ExecutionRow,
  HookRow,
  MessageRow,
  Row,
  SessionRow,
  TaskRow,
  WorkflowRow,
} from '#engine/store';
import { inboxOf, messageFrom } from '../../../sessions/src/message.js';
import type { MessageFact, ReadFact } from '../../../sessions/src/message.js';
import type { SessionFact } from '../../../sessions/src/session-facts.js';
import { evolveSession, startSession } from '../../../sessions/src/session.js';
import type { ChainFact, TaskFact } from '../../../tasks/src/board.js';
import { evolveWorkflow, startWorkflowState } from '../../../workflows/src/workflow.js';
import type { WorkflowFact } from '../../../workflows/src/workflow.js';
import { evolveExecution, isExecutionStart, startExecution } from '../execution.js';
import type { ExecutionEnd, ExecutionFact, ExecutionStart } from '../execution.js';

/** How events become the rows of one read model. It sees only events, so the rows can always be made again. */
export interface Projection<R extends Row = Row, F extends Fact<string, unknown> = Fact> {
  table: EntitySchema<R>;
  /** The key of the row that an event changes. It comes from the event's stream, so an emitted event changes no row. */
  keyOf(event: HooklineEvent<F>): string | undefined;
  /** The event says all that the row holds, so the stored row need not be read. */
  startsRow(event: HooklineEvent<F>): boolean;
  evolve(row: R | undefined, event: HooklineEvent<F>): Partial<R>;
}

function existing<R>(row: R | undefined, { position }: { position: number }): R {
  if (!row)
    throw new Error(
      `the read models are damaged: there is no row for event ${position} to change; run "hookline rebuild"`,
    );
  return row;
}

const executions: Projection<ExecutionRow, ExecutionFact> = {
  table: READ_MODELS.executions,
  keyOf: (event) => (isInStream(event, 'execution') ? idInStream(event) : undefined),
  startsRow: isExecutionStart,
  evolve: (row, event) => {
    const state = isExecutionStart(event)
      ? startExecution(event)
      : evolveExecution(existing(row, event).state, event);
    const { hookId, eventId } = state.trigger;
    const triggeredAt = Date.parse(state.triggeredAt);
    return {
      state,
      // A debounced execution is skipped, but nothing went wrong with it.
      status: state.supersededBy === undefined ? state.status : 'debounced',
      hook_id: hookId,
      event_id: eventId,
      subject: event.subject ?? null,
      triggered_at: triggeredAt,
      duration: state.completedAt === undefined ? null : Date.parse(state.completedAt) - triggeredAt,
    };
  },
};

const tasks: Projection<TaskRow, TaskFact> = {
  table: READ_MODELS.tasks,
  keyOf: (event) => (isOnBoard(event) && event.type.startsWith('task:') ? event.subject : undefined),
  startsRow: () => true,
  evolve: (_row, { data: { task } }) => ({
    state: task,
    status: task.status,
    chain_id: task.chainId ?? null,
  }),
};

const chains: Projection<ChainRow, ChainFact> = {
  table: READ_MODELS.chains,
  keyOf: (event) => (isInStream(event, 'chain') && !isReserved(event.type) ? idInStream(event) : undefined),
  startsRow: () => true,
  evolve: (_row, { data }) => ({
    state: data.chain,
    status: data.chain.status,
    workflow_id: data.workflowId ?? null,
  }),
};

const workflows: Projection<WorkflowRow, WorkflowFact> = {
  table: READ_MODELS.workflows,
  keyOf: (event) => (isInStream(event, 'workflow') ? idInStream(event) : undefined),
  startsRow: ({ type }) => type === 'workflow:started',
  evolve: (row, event) => {
    const state =
      event.type === 'workflow:started'
        ? startWorkflowState(event)
        : evolveWorkflow(existing(row, event).state, event);
    return { state, status: state.status };
  },
};

const sessions: Projection<SessionRow, SessionFact> = {
  table: READ_MODELS.sessions,
  keyOf: (event) => (isInStream(event, 'session') ? idInStream(event) : undefined),
  startsRow: ({ type }) => type === 'session:created',
  evolve: (row, event) => {
    const state =
      event.type === 'session:created'
        ? startSession(event)
        : evolveSession(existing(row, event).state, event);
    const { role, status, question } = state.session;
    return {
      state,
      role,
      status,
      is_asking: question !== undefined,
      started_position: event.type === 'session:started' ? event.position : (row?.started_position ?? null),
      ended_position: isUnfinished(status) ? null : (row?.ended_position ?? event.position),
    };
  },
};

const messages: Projection<MessageRow, MessageFact | ReadFact> = {
  table: READ_MODELS.messages,
  keyOf: (event) => (isInStream(event, 'message') ? idInStream(event) : undefined),
  startsRow: ({ type }) => type === 'message:posted',
  evolve: (row, event) => {
    if (event.type === 'message:posted')
      return { state: messageFrom(event), target: event.data.target, role: inboxOf(event.data) };
    const { readBy, receipt = null } = event.data;
    return { state: { ...existing(row, event).state, readBy }, read_by: readBy, receipt };
  },
};

const RUNS = [
  'execution:succeeded',
  'execution:failed',
  'execution:timed-out',
  'execution:interrupted',
] as const;

type HookFact =
  | Extract<DefinitionFact, { data: { hook: object } | { hookId: string } }>
  | Fact<(typeof RUNS)[number], ExecutionEnd>
  | ExecutionStart;

/**
 * A removed hook keeps its row, so that its executions can be found by name and its count survives if it is defined
 * again. The hook of a task, chain or stage gets such a row when it first runs.
 */
const hooks: Projection<HookRow, HookFact> = {
  table: READ_MODELS.hooks,
  keyOf: (event) => {
    if (event.stream === DEFINITIONS_STREAM) return event.subject;
    if (isExecutionStart(event)) return event.data.carried && event.data.hookId;
    return RUNS.some((type) => type === event.type) ? (event.data as ExecutionEnd).hookId : undefined;
  },
  startsRow: () => false,
  evolve: (row, event) => {
    const { type, time } = event;
    if (type === 'hook:removed') return { removed: true };
    if (type === 'hook:defined') {
      const { hook, version } = event.data;
      const old = row?.state ?? { executionCount: 0 };
      const times = {
        createdAt: old.createdAt ?? time,
        modifiedAt: old.version === version ? old.modifiedAt : time,
      };
      const switchedOff = hook.file !== undefined && old.switchedOff;
      return { state: { ...old, ...times, hook, version, switchedOff }, name: hook.name, removed: false };
    }
    if (isExecutionStart(event))
      return row ?? { state: { executionCount: 0 }, name: event.data.hookName, removed: true };
    const { state } = existing(row, event);
    if (type === 'hook:disabled' || type === 'hook:enabled')
      return { state: { ...state, switchedOff: type === 'hook:disabled' } };
    const executionCount = state.executionCount + Number(type === 'execution:succeeded');
    // A rebuilt row starts with the time of its pruned executions, which may be later.
    const { lastExecutedAt: last = time } = state;
    return { state: { ...state, executionCount, lastExecutedAt: last > time ? last : time } };
  },
};

export const PROJECTIONS = [
  executions,
  tasks,
  chains,
  workflows,
  sessions,
  messages,
  hooks,
] as unknown as Projection[];
