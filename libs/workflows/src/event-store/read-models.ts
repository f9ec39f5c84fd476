import { idInStream, isInStream } from '#contracts';
import { existingRow, readModel } from '#engine/store';
import type { Row } from '#engine/store';
import { evolveWorkflow, startWorkflowState } from '../workflow.js';
import type { WorkflowFact, WorkflowState } from '../workflow.js';

type WorkflowRow = Row<WorkflowState> & { status: string };

export const WORKFLOWS = readModel<WorkflowRow, WorkflowFact>({
  name: 'workflows',
  columns: { status: 'text' },
  keyOf: (event) => (isInStream(event, 'workflow') ? idInStream(event) : undefined),
  startsRow: ({ type }) => type === 'workflow:started',
  evolve: (row, event) => {
    const state =
      event.type === 'workflow:started'
        ? startWorkflowState(event)
        : evolveWorkflow(existingRow(row, event).state, event);
    return { state, status: state.status };
  },
});
