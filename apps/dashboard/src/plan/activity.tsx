import type { ReactNode } from 'react';
import { costText } from '#sdk/wording';
import { useLive } from '../connection/live.js';
import { Elapsed } from '../parts/figures.js';
import { to } from '../parts/links.js';
import { Panel, QueryResult } from '../parts/page.js';
import { Status } from '../parts/status.js';
import { RowLink, Table } from '../parts/table.js';
import { Advice, plain } from '../parts/text.js';

/** What `hookline watch` shows. */
export function Activity(): ReactNode {
  const activity = useLive(['activity'], (api) => api.activity(), { restMs: 2000 });
  return (
    <Panel title="Under way">
      <QueryResult query={activity}>
        {({ underWay }) => (
          <Table
            items={underWay}
            keyOf={({ kind, subject }) => `${kind} ${subject}`}
            empty="Nothing is under way."
            columns={{
              Status: { width: 122, cell: ({ status }) => <Status of={status} /> },
              Work: {
                cell: ({ kind, subject, title }) => (
                  <RowLink to={to[kind](subject)}>{plain(title) || subject}</RowLink>
                ),
              },
              'Last action': {
                cell: ({ agent, waiting }) =>
                  agent?.lastAction ? (
                    `${agent.role}: ${plain(agent.lastAction.text)}`
                  ) : (
                    <Advice>{waiting}</Advice>
                  ),
              },
              Age: { width: 88, kind: 'figure', cell: ({ since }) => <Elapsed from={since} /> },
              Cost: { width: 120, kind: 'figure', cell: costText },
            }}
          />
        )}
      </QueryResult>
    </Panel>
  );
}
