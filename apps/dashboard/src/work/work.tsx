import type { ReactNode } from 'react';
import { useLive } from '../connection/live.js';
import { Ago } from '../parts/figures.js';
import { ClearFilters, Pager, Search, useFilters } from '../parts/filters.js';
import { to } from '../parts/links.js';
import { QueryResult, Page, Panel } from '../parts/page.js';
import { Status, Tag } from '../parts/status.js';
import { RowLink, Table } from '../parts/table.js';
import { plain } from '../parts/text.js';
import { Board } from './board.js';
import './work.css';

export function WorkPage(): ReactNode {
  const [{ chain, after }] = useFilters();
  const workflows = useLive(['workflows', after], (api) =>
    api.workflows.list({ order: 'desc', limit: 8, after }),
  );
  const needs = useLive(['status'], (api) => api.status()).data?.needs ?? [];
  return (
    <Page title="Work">
      <Panel title="Workflows">
        <QueryResult query={workflows}>
          {({ items, next }) => (
            <>
              <Table
                items={items}
                keyOf={({ id }) => id}
                empty='No workflows. "hookline workflow templates" lists what you can start, and "hookline workflow start TEMPLATE" starts one.'
                columns={{
                  Status: { width: 122, cell: ({ status }) => <Status of={status} /> },
                  Workflow: { width: 110, cell: ({ id }) => <RowLink to={to.workflow(id)}>{id}</RowLink> },
                  Template: { width: 150, cell: ({ template }) => template },
                  Stage: {
                    cell: ({ id, status, stageName }) =>
                      status !== 'completed' && (
                        <>
                          {stageName}{' '}
                          {needs.some((need) => need.kind === 'workflow' && need.id === id) && (
                            <Tag>needs a person</Tag>
                          )}
                        </>
                      ),
                  },
                  Request: {
                    cell: ({ requestId, input }) =>
                      plain([requestId, input?.slice(0, 200)].filter(Boolean).join(': ')),
                  },
                  Updated: { width: 96, kind: 'figure', cell: ({ updatedAt }) => <Ago time={updatedAt} /> },
                }}
              />
              <Pager next={next} />
            </>
          )}
        </QueryResult>
      </Panel>
      <Panel
        title="Tasks"
        aside={
          <>
            <ClearFilters />
            <Search name="chain" label="Chain" />
          </>
        }
      >
        <Board chain={chain} />
      </Panel>
    </Page>
  );
}
