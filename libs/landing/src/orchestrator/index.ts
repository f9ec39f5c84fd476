import type { Part } from '#engine/http';
import { ApprovedTasks, CommitSteps } from '#tasks/orchestrator';
import { commitStep } from '../step-requests.js';
import { LandingHandlers } from './handlers.js';
import { LandingDriver } from './landing-driver.js';
import { LandingTasks } from './landing-tasks.js';
import { MergeQueue } from './merge-queue.js';
import { QueueRuns } from './queue-runs.js';
import { TargetAudit } from './target-audit.js';
import { TaskDiffs } from './task-diffs.js';
import { TaskReverts } from './task-reverts.js';

export const LANDING_PART: Part = {
  handlers: [LandingHandlers],
  providers: [
    { provide: CommitSteps, useValue: { stepFor: commitStep } satisfies CommitSteps },
    LandingTasks,
    QueueRuns,
    TargetAudit,
    TaskDiffs,
    TaskReverts,
  ],
  background: [MergeQueue, LandingDriver, { provide: ApprovedTasks, useExisting: TargetAudit }],
};

export * from './landing-driver.js';
export * from './landing-tasks.js';
export * from './queue-runs.js';
export * from './target-audit.js';
