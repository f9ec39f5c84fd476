import { accessOf, PAGE } from '#actions/github';
import type { GithubClient } from '#actions/github';
import { ownWordsOf } from '../questions.js';
import type { GithubReads } from '../reads.js';

/** The first comment by a person with write access that follows the one with `marker`. */
export async function replyTo(
  client: GithubClient,
  { number, marker }: GithubReads['reply']['query'],
): Promise<GithubReads['reply']['answer']> {
  const { octokit, repo } = client;
  const comments = await octokit.paginate(octokit.issues.listComments, {
    ...repo,
    ...PAGE,
    issue_number: number,
  });
  const asked = comments.findIndex(({ body }) => body?.includes(marker));
  for (const { user, body = '' } of asked < 0 ? [] : comments.slice(asked + 1)) {
    const text = ownWordsOf(body);
    if (text && user && user.type !== 'Bot' && (await accessOf(client, user.login)).canWrite)
      return { reply: { author: user.login, text } };
  }
  return {};
}
