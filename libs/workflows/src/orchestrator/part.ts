import type { Part } from '../../../engine/src/http/api-module.js';
import { Reruns } from '../../../hooks/src/orchestrator/reruns.js';
import { WorkflowPlaces } from '../../../sessions/src/orchestrator/workflow-places.js';
import { ChainWorkflows } from '../../../tasks/src/orchestrator/chain-workflows.js';
import { WorkflowHandlers } from './handlers.js';
import { RerunChecks } from './rerun-checks.js';
import { WorkflowRoles } from './workflow-roles.js';
import { WorkflowViews } from './workflow-views.js';
import { Workflows } from './workflows.js';
import { WorkflowReactor } from './workflow-reactor.js';

export const WORKFLOWS_PART: Part = {
  handlers: [WorkflowHandlers],
  providers: [
    { provide: ChainWorkflows, useExisting: Workflows },
    { provide: WorkflowPlaces, useClass: WorkflowRoles },
    Workflows,
    WorkflowViews,
    { provide: Reruns, useClass: RerunChecks },
  ],
  background: [WorkflowReactor],
};
