import type { Part } from '#engine/http';
import { Reruns } from '#hooks';
import { WorkflowPlaces } from '#sessions/orchestrator';
import { ChainWorkflows } from '#tasks/orchestrator';
import { WorkflowHandlers } from './handlers.js';
import { Plans } from './plans.js';
import { RerunChecks } from './rerun-checks.js';
import { WorkflowReactor } from './workflow-reactor.js';
import { WorkflowRoles } from './workflow-roles.js';
import { WorkflowViews } from './workflow-views.js';
import { Workflows } from './workflows.js';

export const WORKFLOWS_PART: Part = {
  handlers: [WorkflowHandlers],
  providers: [
    { provide: ChainWorkflows, useExisting: Workflows },
    { provide: WorkflowPlaces, useClass: WorkflowRoles },
    Plans,
    Workflows,
    WorkflowViews,
    { provide: Reruns, useClass: RerunChecks },
  ],
  background: [WorkflowReactor],
};

export * from './workflow-views.js';
