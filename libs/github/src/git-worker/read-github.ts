import { failureOf, githubClient, withEtags } from '#actions/github';
import type { GithubClient } from '#actions/github';
import { messageOf } from '#contracts';
import { ActionFailure } from '#engine/worker';
import type { Git } from '#git';
import { Secrets } from '#sdk/secrets';
import type { GithubAnswer, GithubRead, GithubReads } from '../reads.js';
import { issueText } from './issue-text.js';
import { absenceOf, blockersOf, labelledIssues } from './issues.js';
import { pullRequestReport } from './pull-request.js';
import { replyTo } from './reply.js';

const READS: {
  [Name in keyof GithubReads]: (
    client: GithubClient,
    query: GithubReads[Name]['query'],
  ) => Promise<GithubReads[Name]['answer']>;
} = {
  issues: labelledIssues,
  absence: absenceOf,
  text: issueText,
  blockers: blockersOf,
  reply: replyTo,
  pullRequest: pullRequestReport,
};

export async function readGithub<Name extends keyof GithubReads>(
  git: Git,
  { name, query, address, secrets: names, limited = 0 }: GithubRead<Name>,
): Promise<GithubAnswer<Name>> {
  const secrets = new Secrets(names);
  try {
    const client = withEtags(await githubClient(address, git));
    return secrets.redact({ answer: await READS[name](client, query) });
  } catch (thrown) {
    const error = failureOf(thrown, limited + 1);
    const retryAfter = error instanceof ActionFailure ? error.advice.retryAfter : undefined;
    return { error: secrets.redact(messageOf(error)), retryAfter };
  }
}
