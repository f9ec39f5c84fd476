import type { Part } from '../../../engine/src/http/api-module.js';
import { WorkflowHandlers } from './handlers.js';
import { RerunChecks } from './rerun-checks.js';
import { Reruns } from '../../../hooks/src/orchestrator/reruns.js';
import { WorkflowViews } from './workflow-views.js';
import { Workflows } from './workflows.js';
import { WorkflowReactor } from './workflow-reactor.js';

export const WORKFLOWS_PART: Part = {
  handlers: [WorkflowHandlers],
  providers: [Workflows, WorkflowViews, { provide: Reruns, useClass: RerunChecks }],
  background: [WorkflowReactor],
};
