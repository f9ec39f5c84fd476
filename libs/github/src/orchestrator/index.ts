import type { Part } from '#engine/http';
import { GithubNotices } from './github-notices.js';
import { GithubReader } from './github-reader.js';
import { WebhookHandlers } from './handlers.js';
import { IssuePoller } from './issue-poller.js';
import { IssueRecords } from './issue-records.js';
import { IssueTasks } from './issue-tasks.js';
import { PullRequestRuns } from './pull-request-runs.js';
import { PullRequestWork } from './pull-request-work.js';
import { PullRequests } from './pull-requests.js';
import { QuestionRelay } from './question-relay.js';

export const GITHUB_PART: Part = {
  handlers: [WebhookHandlers],
  providers: [PullRequestRuns],
  background: [
    GithubNotices,
    GithubReader,
    IssuePoller,
    IssueRecords,
    IssueTasks,
    PullRequests,
    PullRequestWork,
    QuestionRelay,
  ],
};

export * from './github-notices.js';
export * from './pull-request-runs.js';
