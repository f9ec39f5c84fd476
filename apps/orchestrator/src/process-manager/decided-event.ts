import { isInStream, isOnBoard } from '#contracts';
import type { AgentFact, DefinitionFact, HooklineEvent } from '#contracts';
import type { BoardFact, ExecutionEnd, ExecutionFact, SessionFact, WorkflowFact } from '#lifecycle';

/** An event that Hookline itself decided, as opposed to one that was emitted. */
export type DecidedEvent = HooklineEvent<
  BoardFact | WorkflowFact | SessionFact | ExecutionFact | DefinitionFact | AgentFact
>;

export function endsGuard(event: DecidedEvent): boolean {
  return isInStream(event, 'execution') && isOnBoard({ stream: (event.data as ExecutionEnd).awaitedBy });
}
