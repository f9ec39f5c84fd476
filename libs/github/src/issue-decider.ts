import { ACTIONS } from '#actions';
import type { Action, Fact, JsonObject } from '#contracts';
import type { Decider } from '#engine';
import { hookAt } from '#hooks';
import type { IssueRecord } from './issues.js';

export type IssueRead = Fact<'@issue:read', IssueRecord>;

/** Each carries the hook that writes to GitHub, so that the write can be seen and retried like any other hook. */
type Write = Fact<'github:issue-landed' | 'github:question-raised'>;

type IssueCommand =
  | { do: 'record'; record: IssueRecord }
  | { do: 'close'; subject: string; commitHash?: string }
  | { do: 'ask'; repository: string; number: number; comment: string };

export const ISSUE: Decider<IssueRecord | undefined, IssueCommand, IssueRead | Write> = {
  initialState: undefined,
  evolve: (issue, events) => events.findLast((event) => event.type === '@issue:read')?.data ?? issue,
  decide(issue, command) {
    if (command.do === 'record') return [{ type: '@issue:read', data: command.record }];
    if (command.do === 'ask') {
      const { repository, number, comment } = command;
      const hook = hookAt('issue', 'ask', [
        githubAction({ operation: 'add-comment', bodyTemplate: '{{comment}}' }),
      ]);
      // The task's own lane may be held by the hook that waits for the asking agent.
      const subject = `${repository}#${number}`;
      const data = { repository, issueNumber: number, comment, hooks: hook ? [hook] : [] };
      return [{ type: 'github:question-raised', subject, data }];
    }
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
