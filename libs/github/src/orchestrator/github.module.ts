import { Module } from '@nestjs/common';
import { DecidingModule } from '../../../../apps/orchestrator/src/deciding/deciding.module.js';
import { ReadingModule } from '../../../engine/src/http/reading.module.js';
import { PlanModule } from '../../../tasks/src/orchestrator/plan.module.js';
import { TasksModule } from '../../../tasks/src/orchestrator/tasks.module.js';
import { GithubNotices } from './github-notices.js';
import { GithubPoller } from './github-poller.js';
import { IssueRecords } from './issue-records.js';
import { IssueTasks } from './issue-tasks.js';
import { PullRequests } from './pull-requests.js';

/** Issues that become tasks, and tasks that land through pull requests. */
@Module({
  imports: [DecidingModule, PlanModule, ReadingModule, TasksModule],
  providers: [GithubNotices, GithubPoller, IssueRecords, IssueTasks, PullRequests],
  exports: [GithubPoller, IssueRecords],
})
export class GithubModule {}
