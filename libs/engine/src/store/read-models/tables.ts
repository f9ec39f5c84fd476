import { EntitySchema } from 'typeorm';
import type { EntitySchemaColumnOptions } from 'typeorm';
import type { Hook } from '#contracts';
import type { Message } from '../../../../sessions/src/api/views.js';
import type { SessionState } from '../../../../sessions/src/session.js';
import type { Chain, Task } from '../../../../tasks/src/api/views.js';
import type { WorkflowState } from '../../../../workflows/src/workflow.js';
import type { ExecutionState } from '../../execution.js';

/** A read model's row: its whole state as JSON text, beside the columns that queries filter by. */
export interface Row<State = unknown> {
  key: string;
  /** The position of the event that created the row. Lists are in this order. */
  position: number;
  state: State;
}

export type ExecutionRow = Row<ExecutionState> & {
  hook_id: string;
  event_id: string;
  subject: string | null;
  status: string;
  /** Milliseconds since 1970. */
  triggered_at: number;
  duration: number | null;
};
export type TaskRow = Row<Task> & { chain_id: string | null; status: string };
export type ChainRow = Row<Chain> & { status: string; workflow_id: string | null };
export type WorkflowRow = Row<WorkflowState> & { status: string };
export type SessionRow = Row<SessionState> & {
  role: string;
  status: string;
  started_position: number | null;
  ended_position: number | null;
  is_asking: boolean;
};
export type MessageRow = Row<Message> & {
  target: string;
  role: string;
  read_by: string | null;
  receipt: string | null;
};
export type HookRow = Row<{
  hook?: Hook;
  version?: number;
  createdAt?: string;
  modifiedAt?: string;
  switchedOff?: boolean;
  executionCount: number;
  lastExecutedAt?: string;
}> & {
  name: string;
  removed: boolean;
};

const text: EntitySchemaColumnOptions = { type: 'text' };
const bigint: EntitySchemaColumnOptions = {
  type: 'bigint',
  transformer: {
    to: (value: unknown) => value,
    from: (value: string | null) => (value === null ? null : Number(value)),
  },
};

function table<R extends Row>(
  name: string,
  columns: Record<Exclude<keyof R, keyof Row>, EntitySchemaColumnOptions>,
): EntitySchema<R> {
  const all = {
    key: { ...text, primary: true },
    position: bigint,
    state: { type: 'simple-json' },
    ...columns,
  };
  return new EntitySchema<R>({ name, columns: all });
}

export const READ_MODELS = {
  executions: table<ExecutionRow>('executions', {
    hook_id: text,
    event_id: text,
    subject: text,
    status: text,
    triggered_at: bigint,
    duration: bigint,
  }),
  tasks: table<TaskRow>('tasks', { chain_id: text, status: text }),
  chains: table<ChainRow>('chains', { status: text, workflow_id: text }),
  workflows: table<WorkflowRow>('workflows', { status: text }),
  sessions: table<SessionRow>('sessions', {
    role: text,
    status: text,
    started_position: bigint,
    ended_position: bigint,
    is_asking: { type: 'boolean' },
  }),
  messages: table<MessageRow>('messages', { target: text, role: text, read_by: text, receipt: text }),
  hooks: table<HookRow>('hooks', { name: text, removed: { type: 'boolean' } }),
};
