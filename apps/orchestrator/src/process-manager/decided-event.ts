import { isInStream, isOnBoard } from '#contracts';
import type { AgentFact, DefinitionFact, HooklineEvent } from '#contracts';
import type { ExecutionEnd, ExecutionFact } from '../../../../libs/engine/src/execution.js';
import type { SessionFact } from '../../../../libs/sessions/src/session-facts.js';
import type { BoardFact } from '../../../../libs/tasks/src/board.js';
import type { WorkflowFact } from '../../../../libs/workflows/src/workflow.js';

/** An event that Hookline itself decided, as opposed to one that was emitted. */
export type DecidedEvent = HooklineEvent<
  BoardFact | WorkflowFact | SessionFact | ExecutionFact | DefinitionFact | AgentFact
>;

export function endsGuard(event: DecidedEvent): boolean {
  return isInStream(event, 'execution') && isOnBoard({ stream: (event.data as ExecutionEnd).awaitedBy });
}
