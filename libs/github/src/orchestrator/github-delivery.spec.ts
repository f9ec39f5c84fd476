import { createRequire } from 'node:module';
import { expect, it } from '@jest/globals';
import { valueAt } from '#contracts';
import type { JsonObject } from '#contracts';
import { eventOf, isFromFork } from './github-delivery.js';

const EXAMPLES = createRequire(import.meta.url)('@octokit/webhooks-examples') as {
  name: string;
  examples: JsonObject[];
}[];

const exampleOf = (event: string) => EXAMPLES.find(({ name }) => name === event)?.examples[0] as JsonObject;
const delivered = (name: string, payload: object) =>
  eventOf({ id: 'id', name, bytes: Buffer.from(JSON.stringify(payload)) });

it.each([
  ['check_run', 'check_run.head_sha', 'check_run.check_suite.head_branch'],
  ['workflow_job', 'workflow_job.head_sha', 'workflow_job.head_branch'],
])('gives a %s its commit and branch', (name, commit, branch) => {
  const payload = EXAMPLES.find((each) => each.name === name)?.examples.find((each) =>
    valueAt(each, branch),
  ) as JsonObject;
  expect(delivered(name, payload).data).toMatchObject({
    commitHash: valueAt(payload, commit),
    branch: valueAt(payload, branch),
  });
});

it('gives a status its commit, and the branch whose tip that is', () => {
  const payload = exampleOf('status');
  const branches = [
    { name: 'ahead', commit: { sha: 'later' } },
    { name: 'topic', commit: { sha: payload.sha } },
  ];
  expect(delivered('status', { ...payload, branches }).data).toMatchObject({
    commitHash: payload.sha,
    branch: 'topic',
  });
});

it("gives a comment a prNumber if it is a pull request's", () => {
  const numbers = [{ pull_request: {} }, {}].map(
    (issue) => delivered('issue_comment', { issue: { number: 7, ...issue } }).data.prNumber,
  );
  expect(numbers).toEqual([7, undefined]);
});

it.each([
  ['deploy to staging!', 'github:repository_dispatch.deploy-to-staging'],
  ['deploy.staging', 'github:repository_dispatch.deploy.staging'],
  ['部署', 'github:repository_dispatch'],
])('takes a repository_dispatch whose action is "%s"', (action, type) => {
  expect(delivered('repository_dispatch', { action })).toMatchObject({ type, data: { action } });
});

it("tells a fork's branch from the repository's own", () => {
  const from = (repo: object | null) =>
    isFromFork(
      delivered('pull_request', { repository: { full_name: 'acme/shop' }, pull_request: { head: { repo } } })
        .data,
    );
  expect([from({ full_name: 'acme/shop' }), from({ full_name: 'sam/shop' }), from(null)]).toEqual([
    false,
    true,
    true,
  ]);
});
