import { Module } from '@nestjs/common';
import { LandingSteps } from '../../../../libs/landing/src/orchestrator/landing-steps.js';
import { QueueRuns } from '../../../../libs/landing/src/orchestrator/queue-runs.js';
import { BoardDecisions } from './board-decisions.js';
import { Boards } from './boards.js';
import { CurrentDefinitions } from './current-definitions.js';
import { CurrentPlan } from './current-plan.js';
import { Decisions } from './decisions.js';
import { JobControl } from './job-control.js';
import { PullRequestRuns } from './pull-request-runs.js';
import { Reruns } from './reruns.js';
import { StreamVersions } from './stream-versions.js';
import { Streams } from './streams.js';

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
