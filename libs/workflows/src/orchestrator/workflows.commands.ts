import { Command, CommandHandler } from '@nestjs/cqrs';
import type { ICommandHandler } from '@nestjs/cqrs';
import { HooklineError } from '#contracts';
import type { WorkflowVerb } from '#contracts';
import type { Committed, WorkflowDetail } from '../../../engine/src/api/views.js';
import type { Caller } from '../../../engine/src/http/caller.js';
import type { ControlWorkflowBody } from '../api/routes.js';
import type { NewWorkflow } from '../workflow-decisions.js';
import { WorkflowViews } from './workflow-views.js';
import { Workflows } from './workflows.js';

export class StartWorkflow extends Command<Committed<WorkflowDetail>> {
  constructor(
    readonly caller: Caller,
    readonly request: NewWorkflow,
  ) {
    super();
  }
}

@CommandHandler(StartWorkflow)
class StartWorkflowHandler implements ICommandHandler<StartWorkflow> {
  constructor(
    private readonly workflows: Workflows,
    private readonly views: WorkflowViews,
  ) {}

  async execute({ caller, request }: StartWorkflow): Promise<Committed<WorkflowDetail>> {
    const { events, receipts } = await this.workflows.start(caller, request);
    return { ...(await this.views.of(events[0]?.subject ?? '')), events: receipts };
  }
}

export class ControlWorkflow extends Command<Committed<WorkflowDetail>> {
  constructor(
    readonly caller: Caller,
    readonly id: string,
    readonly verb: WorkflowVerb,
    readonly details: ControlWorkflowBody,
  ) {
    super();
  }
}

/** The verbs that only a person may use, since they open a human gate or undo a pause. */
const FOR_PEOPLE: WorkflowVerb[] = ['approve', 'discard', 'resume'];

@CommandHandler(ControlWorkflow)
class ControlWorkflowHandler implements ICommandHandler<ControlWorkflow> {
  constructor(
    private readonly workflows: Workflows,
    private readonly views: WorkflowViews,
  ) {}

  async execute({ caller, id, verb, details }: ControlWorkflow): Promise<Committed<WorkflowDetail>> {
    const isPerson = caller.scope === undefined;
    if (!isPerson && FOR_PEOPLE.includes(verb)) {
      const instead =
        verb === 'resume' ? '' : `; ask for one with "hookline workflow request-approval ${id}"`;
      throw new HooklineError('forbidden', `only a person can ${verb} a workflow${instead}`);
    }
    const events = await this.workflows.command(caller, id, {
      ...details,
      verb,
      user: caller.user,
      isPerson,
    });
    return { ...(await this.views.of(id)), events };
  }
}

export const WORKFLOW_COMMANDS = [StartWorkflowHandler, ControlWorkflowHandler];
