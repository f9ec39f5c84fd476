import type { ReactNode } from 'react';
import { WORKFLOW_STATUSES } from '#contracts';
import type { Page as PageOf } from '#engine/api';
import type { Workflow } from '#workflows/api';
import { useLive } from '../connection/live.js';
import { useAttention } from '../overview/attention.js';
import { Ago } from '../parts/figures.js';
import { asChoices, ClearFilters, Pager, Search, SelectFilter, useFilters } from '../parts/filters.js';
import { to } from '../parts/links.js';
import { QueryResult, Page, Panel } from '../parts/page.js';
import { Status, Tag } from '../parts/status.js';
import { RowLink, Table } from '../parts/table.js';
import { plain } from '../parts/text.js';
import { StartPlanButton } from '../plan/start-plan.js';
import { Board } from './board.js';
import { StartWorkflowButton } from './start-workflow.js';
import { AddTaskButton } from './task-form.js';
import './work.css';

const WAITING = 'waiting';
const CHOICES = { '': 'All', [WAITING]: 'Those that need a person', ...asChoices(WORKFLOW_STATUSES) };

export function WorkPage(): ReactNode {
  const [{ chain: search, workflows: status, after }] = useFilters();
  const needs = useAttention().data?.items ?? [];
  const waiting =
    status === WAITING ? [...new Set(needs.flatMap(({ workflowId }) => workflowId ?? []))] : undefined;
  const workflows = useLive(['workflows', status, waiting, after], async (api): Promise<PageOf<Workflow>> =>
    waiting
      ? { items: await Promise.all(waiting.map((id) => api.workflows.get(id))), next: null }
      : api.workflows.list({ order: 'desc', limit: 8, status, after }),
  );
  return (
    <Page title="Work" actions={<StartPlanButton />}>
      <Panel
        title="Workflows"
        aside={
          <>
            <SelectFilter name="workflows" label="Which workflows" choices={CHOICES} />
            <StartWorkflowButton />
          </>
        }
      >
        <QueryResult query={workflows}>
          {({ items, next }) => (
            <>
              <Table
                items={items}
                keyOf={({ id }) => id}
                empty={
                  status
                    ? 'No workflow matches.'
                    : 'No workflows yet. A workflow walks a request through the stages of a template.'
                }
                columns={{
                  Status: { width: 122, cell: ({ status }) => <Status of={status} /> },
                  Workflow: { width: 110, cell: ({ id }) => <RowLink to={to.workflow(id)}>{id}</RowLink> },
                  Template: { width: 150, cell: ({ template }) => template },
                  Stage: {
                    cell: ({ id, status, stageName }) =>
                      status !== 'completed' && (
                        <>
                          {stageName}{' '}
                          {needs.some(({ workflowId }) => workflowId === id) && <Tag>needs a person</Tag>}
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
            <Search name="chain" label="Find a task" hint="Chain, id or title" />
            <AddTaskButton />
          </>
        }
      >
        <Board search={search} />
      </Panel>
    </Page>
  );
}
