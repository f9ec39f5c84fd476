import type { WorkflowTemplate } from '#contracts';
import type { Decider, ExecutionState } from '#engine';
import type { WorkflowContext } from './workflow-context.js';
import { attachChain, commandWorkflow, proceed, startWorkflow } from './workflow-decisions.js';
import type { NewWorkflow, WorkflowCommand } from './workflow-decisions.js';
import { foldWorkflow } from './workflow.js';
import type { WorkflowFact, WorkflowState } from './workflow.js';

/** A command's `context` holds the state that the command was gathered for. */
type WorkflowDeciderCommand =
  | {
      do: 'start';
      template: WorkflowTemplate;
      request: NewWorkflow & { id: string };
      boards: WorkflowContext['boards'];
    }
  | { do: 'steer'; context: WorkflowContext; command: WorkflowCommand }
  | { do: 'attach'; context: WorkflowContext; chainId: string }
  | { do: 'proceed'; context: WorkflowContext };

/** The answer is a failed execution that the caller is to have retried, which only the dispatcher can record. */
export const WORKFLOW: Decider<
  WorkflowState | undefined,
  WorkflowDeciderCommand,
  WorkflowFact,
  ExecutionState
> = {
  initialState: undefined,
  evolve: (state, events) => foldWorkflow(events, state),
  decide(state, command, now) {
    switch (command.do) {
      case 'start':
        return state ? [] : startWorkflow(command.template, command.request, command.boards, now);
      case 'attach':
        return attachChain(command.context, command.chainId);
      case 'proceed':
        return proceed(command.context, now);
      case 'steer': {
        const facts = commandWorkflow(command.context, command.command, now);
        return facts === 'resume' ? { facts: [], answer: command.context.execution } : facts;
      }
    }
  },
};
