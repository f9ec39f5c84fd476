import { Module } from '@nestjs/common';
import { DecidingModule } from '../deciding/deciding.module.js';
import { PlanModule } from '../plan/plan.module.js';
import { ReadingModule } from '../reading/reading.module.js';
import { TasksModule } from '../tasks/tasks.module.js';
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
