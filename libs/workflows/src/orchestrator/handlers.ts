import { Injectable } from '@nestjs/common';
import { HooklineError } from '#contracts';
import type { WorkflowVerb } from '#contracts';
import { pageFrom, ReadModels, withCommandsOpenTo } from '#engine/http';
import type { Handlers } from '#engine/http';
import { CurrentDefinitions } from '#hooks/orchestrator';
import { WORKFLOW_ROUTES } from '../api/routes.js';
import { WORKFLOWS } from '../event-store/read-models.js';
import { summariseWorkflow } from '../workflow.js';
import { Plans } from './plans.js';
import { WorkflowViews } from './workflow-views.js';
import { Workflows } from './workflows.js';

/** The verbs that only a person may use, since they open a human gate or undo a pause. */
const FOR_PEOPLE: WorkflowVerb[] = ['approve', 'discard', 'resume'];

@Injectable()
export class WorkflowHandlers {
  constructor(
    private readonly models: ReadModels,
    private readonly definitions: CurrentDefinitions,
    private readonly workflows: Workflows,
    private readonly views: WorkflowViews,
    private readonly plans: Plans,
  ) {}

  readonly routes: Handlers<typeof WORKFLOW_ROUTES> = {
    'POST /v1/workflows': async ({ caller, body }) => {
      const { events, receipts } = await this.workflows.start(caller, body);
      return { ...(await this.views.of(events[0]?.subject ?? '')), events: receipts };
    },

    'POST /v1/plans': async ({ caller, body }) => {
      const { events, receipts } = await this.plans.begin(caller, body);
      return { ...(await this.views.of(events[0]?.subject ?? '')), events: receipts };
    },

    'GET /v1/workflows': async ({ query }) => {
      await this.models.catchUp();
      const { items, next } = await this.models.page(WORKFLOWS, query, { status: query.status });
      return { items: items.map(({ state }) => summariseWorkflow(state)), next };
    },

    'GET /v1/workflows/:id': async ({ caller, id }) =>
      withCommandsOpenTo(
        caller,
        await this.views.of(id),
        () => WORKFLOW_ROUTES['POST /v1/workflows/:id/:verb'],
      ),

    'POST /v1/workflows/:id/:verb': async ({ caller, id, verb, body }) => {
      const isPerson = caller.scope === undefined;
      if (!isPerson && FOR_PEOPLE.includes(verb)) {
        const instead =
          verb === 'resume' ? '' : `; ask for one with "hookline workflow request-approval ${id}"`;
        throw new HooklineError('forbidden', `only a person can ${verb} a workflow${instead}`);
      }
      const events = await this.workflows.command(caller, id, {
        ...body,
        verb,
        user: caller.user,
        isPerson,
      });
      return { ...(await this.views.of(id)), events };
    },

    'GET /v1/workflow-templates': async ({ query }) => {
      const { templates } = await this.definitions.read();
      const items = [...templates.values()].map(({ stages, ...about }) => ({
        ...about,
        stages: stages.map(({ name }) => name),
      }));
      return pageFrom(
        items.sort((a, b) => a.name.localeCompare(b.name)),
        query,
      );
    },
  };
}
