import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Execution } from '#engine/api';
import { useLive } from '../connection/live.js';
import { Ago, duration } from '../parts/figures.js';
import { to } from '../parts/links.js';
import { QueryResult, Panel } from '../parts/page.js';
import { Status, Tag } from '../parts/status.js';
import { RowLink, Table } from '../parts/table.js';
import { plain } from '../parts/text.js';

const LATEST = 10;
const NOTE_CHARACTERS = 200;

interface TableProps {
  items: Execution[];
  empty: string;
  without?: ('Event' | 'Subject' | 'Note')[];
}

export function ExecutionTable({ items, empty, without = [] }: TableProps): ReactNode {
  return (
    <Table
      items={items}
      empty={empty}
      keyOf={({ executionId }) => executionId}
      columns={{
        Status: { width: 122, cell: ({ status }) => <Status of={status} /> },
        Hook: {
          cell: (each) => (
            <>
              <RowLink to={to.execution(each.executionId)}>{each.hookName}</RowLink> <Kind {...each} />
            </>
          ),
        },
        Event: !without.includes('Event') && {
          width: 150,
          cell: ({ eventType }) => <code>{eventType}</code>,
        },
        Subject: !without.includes('Subject') && { width: 170, cell: ({ subject }) => subject },
        Note: !without.includes('Note') && {
          cell: ({ waiting, error }) => (
            <span className="muted">{plain((waiting ?? error ?? '').slice(0, NOTE_CHARACTERS))}</span>
          ),
        },
        Took: { width: 92, kind: 'figure', cell: (each) => duration(each.duration) },
        Triggered: { width: 96, kind: 'figure', cell: ({ triggeredAt }) => <Ago time={triggeredAt} /> },
      }}
    />
  );
}

export function Kind({ isGuard, replayOf, supersededBy }: Execution): ReactNode {
  const kind = (isGuard && 'guard') ?? (replayOf && 'replay') ?? (supersededBy && 'debounced');
  return kind && <Tag>{kind}</Tag>;
}

export function LatestExecutions({ of: filter }: { of: { hook: string } | { subject: string } }): ReactNode {
  const latest = useLive(['latest executions', filter], (api) =>
    api.executions.list({ ...filter, order: 'desc', limit: LATEST }),
  );
  return (
    <Panel title="Latest executions" aside={<Link to={to.executions(filter)}>See all</Link>}>
      <QueryResult query={latest}>
        {({ items }) => (
          <ExecutionTable
            items={items}
            empty="None yet."
            without={['Note', 'hook' in filter ? 'Event' : 'Subject']}
          />
        )}
      </QueryResult>
    </Panel>
  );
}
