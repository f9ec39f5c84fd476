import { Module } from '@nestjs/common';
import { Decisions } from '../../../../libs/engine/src/commands/decisions.js';
import { JobControl } from '../../../../libs/engine/src/commands/job-control.js';
import { StreamVersions } from '../../../../libs/engine/src/commands/stream-versions.js';
import { Streams } from '../../../../libs/engine/src/commands/streams.js';
import { PullRequestRuns } from '../../../../libs/github/src/orchestrator/pull-request-runs.js';
import { CurrentDefinitions } from '../../../../libs/hooks/src/orchestrator/current-definitions.js';
import { Reruns } from '../../../../libs/hooks/src/orchestrator/reruns.js';
import { LandingSteps } from '../../../../libs/landing/src/orchestrator/landing-steps.js';
import { QueueRuns } from '../../../../libs/landing/src/orchestrator/queue-runs.js';
import { BoardDecisions } from '../../../../libs/tasks/src/orchestrator/board-decisions.js';
import { Boards } from '../../../../libs/tasks/src/orchestrator/boards.js';
import { CurrentPlan } from '../../../../libs/tasks/src/orchestrator/current-plan.js';

/** What every command needs: streams to read, the definitions in force, and a way to append a decision. */
@Module({
  providers: [
    BoardDecisions,
    Boards,
    Decisions,
    CurrentDefinitions,
    CurrentPlan,
    LandingSteps,
    PullRequestRuns,
    QueueRuns,
    Reruns,
    Streams,
    StreamVersions,
    JobControl,
  ],
  exports: [
    BoardDecisions,
    Boards,
    Decisions,
    CurrentDefinitions,
    CurrentPlan,
    PullRequestRuns,
    QueueRuns,
    Reruns,
    Streams,
    JobControl,
  ],
})
export class DecidingModule {}
