import type { Part } from '../../../engine/src/http/api-module.js';
import { LandingHandlers } from './handlers.js';
import { LandingTasks } from './landing-tasks.js';
import { MergeQueue } from './merge-queue.js';
import { QueueRuns } from './queue-runs.js';
import { TargetAudit } from './target-audit.js';
import { LandingDriver } from './landing-driver.js';
import { ApprovedTasks } from '../../../tasks/src/orchestrator/autostart.js';
import { CommitSteps } from '../../../tasks/src/orchestrator/transitions.js';
import { commitStep } from '../step-requests.js';

export const LANDING_PART: Part = {
  handlers: [LandingHandlers],
  providers: [
    { provide: CommitSteps, useValue: { stepFor: commitStep } satisfies CommitSteps },
    LandingTasks,
    QueueRuns,
    TargetAudit,
  ],
  background: [MergeQueue, LandingDriver, { provide: ApprovedTasks, useExisting: TargetAudit }],
};
