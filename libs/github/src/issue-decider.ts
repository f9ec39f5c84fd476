import { ACTIONS } from '#actions';
import type { Action, Fact, JsonObject } from '#contracts';
import type { Decider } from '#engine';
import { hookAt } from '#hooks';
import type { IssueRecord } from './issues.js';

export type IssueRead = Fact<'@issue:read', IssueRecord>;

/** Carries the hook that closes the issue, so that closing can be seen and retried like any other hook. */
type IssueLanded = Fact<'github:issue-landed'>;

type IssueCommand =
  | { do: 'record'; record: IssueRecord }
  | { do: 'close'; subject: string; commitHash?: string };

export const ISSUE: Decider<IssueRecord | undefined, IssueCommand, IssueRead | IssueLanded> = {
  initialState: undefined,
  evolve: (issue, events) => events.findLast((event) => event.type === '@issue:read')?.data ?? issue,
  decide(issue, command) {
    if (command.do === 'record') return [{ type: '@issue:read', data: command.record }];
    const { subject, commitHash } = command;
    const hook = hookAt('issue', 'close', [
      githubAction({ operation: 'add-comment', bodyTemplate: 'Landed in {{commitHash}}.' }),
      githubAction({ operation: 'close-issue' }),
    ]);
    if (!issue || !hook) return [];
    const data = { repository: issue.repository, issueNumber: issue.number, commitHash, hooks: [hook] };
    return [{ type: 'github:issue-landed', subject, data }];
  },
};

function githubAction(written: JsonObject): Action {
  const fields = ACTIONS.get('github')?.fields.parse({ ...written, repository: '{{repository}}' }) ?? {};
  return {
    type: 'github',
    fields,
    timeout: 120_000,
    retry: { attempts: 8, backoff: 5000 },
    blocking: true,
    repeatable: true,
  };
}
