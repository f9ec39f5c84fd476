import { idInStream, isInStream, isOnBoard, isReserved } from '#contracts';
import { readModel } from '#engine/store';
import type { Row } from '#engine/store';
import type { Chain, Task } from '../api/views.js';
import type { ChainFact, TaskFact } from '../board.js';

type TaskRow = Row<Task> & { chain_id: string | null; status: string; title: string };
type ChainRow = Row<Chain> & { status: string; workflow_id: string | null };

export const TASKS = readModel<TaskRow, TaskFact>({
  name: 'tasks',
  columns: { chain_id: 'text', status: 'text', title: 'text' },
  keyOf: (event) => (isOnBoard(event) && event.type.startsWith('task:') ? event.subject : undefined),
  startsRow: () => true,
  evolve: (_row, { data: { task } }) => ({
    state: task,
    status: task.status,
    // PostgreSQL's text can hold neither a NUL nor half a surrogate pair.
    title: task.title.toWellFormed().replaceAll('\0', ''),
    chain_id: task.chainId ?? null,
  }),
});

export const CHAINS = readModel<ChainRow, ChainFact>({
  name: 'chains',
  columns: { status: 'text', workflow_id: 'text' },
  keyOf: (event) => (isInStream(event, 'chain') && !isReserved(event.type) ? idInStream(event) : undefined),
  startsRow: () => true,
  evolve: (_row, { data }) => ({
    state: data.chain,
    status: data.chain.status,
    workflow_id: data.workflowId ?? null,
  }),
});
