import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Change } from '#history/api';
import { capitalised } from '#sdk/wording';
import { useLive } from '../connection/live.js';
import { Ago } from '../parts/figures.js';
import { to } from '../parts/links.js';
import { Callout, Panel, QueryResult } from '../parts/page.js';
import type { Tone } from '../parts/status.js';
import { Text } from '../parts/text.js';

export function useChanges(of: 'task' | 'chain' | 'workflow', id: string): UseQueryResult<Change[]> {
  return useLive(
    ['changes', of, id],
    async (api) => (await api.call('GET /v1/changes', { query: { of, id } })).items,
  );
}

export function HistoryPanel({
  changes,
  subject,
}: {
  changes: UseQueryResult<Change[]>;
  subject: string;
}): ReactNode {
  return (
    <Panel title="History" aside={<Link to={to.events({ subject })}>Its events</Link>}>
      <QueryResult query={changes}>
        {(items) => (
          <ol className="items history" tabIndex={0} aria-label="Changes, newest first">
            {items.toReversed().map((change) => (
              <li key={change.id}>
                <WhoAndWhy {...change} />
              </li>
            ))}
          </ol>
        )}
      </QueryResult>
    </Panel>
  );
}

export function ChangeCallout({ tone, change }: { tone: Tone; change?: Change }): ReactNode {
  return (
    change && (
      <Callout tone={tone}>
        <WhoAndWhy {...change} />
      </Callout>
    )
  );
}

export function WhoAndWhy(change: Change): ReactNode {
  const { user, sessionId, time, reason } = change;
  return (
    <div className="stack change">
      <p>
        <strong>{whatOf(change)}</strong>
        {user && <> by {sessionId ? <Link to={to.session(sessionId)}>{user}</Link> : user}</>}{' '}
        <Ago time={time} />
      </p>
      {reason && <Text isProse>{reason}</Text>}
    </div>
  );
}

function whatOf({ type, stage, to: target, discarded, rejectionLimit }: Change): string {
  if (discarded) return 'Discarded';
  if (rejectionLimit !== undefined) return 'Rejected and blocked';
  if (type === 'workflow:rejected')
    return target === stage ? `Sent back in ${stage}` : `Sent back from ${stage} to ${target}`;
  if (type === 'stage:exited') return `Advanced from ${stage}`;
  if (type === 'hook:requested') return 'Advanced';
  if (type === 'workflow:approved') return `Approved in ${stage}`;
  return capitalised(type.slice(type.indexOf(':') + 1));
}
