import type { ReactNode } from 'react';
import { wavesOf } from '#sdk/wording';
import { useLive } from '../connection/live.js';
import { LinkList } from '../parts/link-list.js';
import { to } from '../parts/links.js';
import { Panel, QueryResult } from '../parts/page.js';
import { Tag } from '../parts/status.js';
import { RowLink, Table } from '../parts/table.js';

export function Waves({ workflow }: { workflow: string }): ReactNode {
  const plan = useLive(['waves', workflow], (api) => api.call('GET /v1/plan', { query: { workflow } }));
  return (
    <Panel
      title="Waves"
      aside={<span className="muted">The tasks of one wave can run at the same time.</span>}
    >
      <QueryResult query={plan}>
        {(graph) => (
          <Table
            items={wavesOf(graph).flatMap((tasks, index) =>
              tasks.map((task) => ({ ...task, wave: index + 1 })),
            )}
            keyOf={({ subject }) => subject}
            empty="It has no tasks."
            columns={{
              Wave: { width: 64, cell: ({ wave }) => wave },
              Task: {
                kind: 'wraps',
                cell: ({ subject, title, testsFirst }) => (
                  <>
                    <RowLink to={to.task(subject)}>{title}</RowLink> {testsFirst && <Tag>tests first</Tag>}
                  </>
                ),
              },
              After: { kind: 'wraps', cell: ({ after }) => <LinkList ids={after} to={to.task} /> },
            }}
          />
        )}
      </QueryResult>
    </Panel>
  );
}
