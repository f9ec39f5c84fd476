import type { ReactNode } from 'react';
import { costOf, describeCost, SESSION_STATUSES, taskNamedIn } from '#contracts';
import type { Session } from '#contracts';
import { useLive } from '../connection/live.js';
import { Ago, Elapsed } from '../parts/figures.js';
import {
  asChoices,
  SelectFilter,
  ClearFilters,
  NEWEST,
  Pager,
  Search,
  useFilters,
} from '../parts/filters.js';
import { to } from '../parts/links.js';
import { QueryResult, Page, Panel } from '../parts/page.js';
import { Status } from '../parts/status.js';
import { RowLink, Table } from '../parts/table.js';
import { plain } from '../parts/text.js';
import { Agents } from './agents.js';
import { Conversation } from './conversation.js';
import './sessions.css';

export function SessionsPage(): ReactNode {
  const [{ role, status, after, inbox = 'control' }] = useFilters();
  const page = useLive(['sessions', role, status, after], (api) =>
    api.sessions.list({ ...NEWEST, limit: 20, role, status, after }),
  );
  const inboxes = {
    '': 'control',
    ...asChoices([
      'orchestrator',
      ...(page.data?.items ?? []).map((each) => each.role).filter((name) => name !== 'control'),
    ]),
  };
  return (
    <Page title="Sessions">
      <search className="row">
        <SelectFilter
          name="status"
          label="Status"
          choices={{ '': 'Any status', ...asChoices(SESSION_STATUSES) }}
        />
        <Search name="role" label="Role" />
        <ClearFilters />
      </search>
      <Panel>
        <QueryResult query={page}>
          {({ items, next }) => (
            <>
              <SessionTable
                items={items}
                empty={
                  (role ?? status)
                    ? 'No session matches.'
                    : "No agent has run yet. A hook's spawn_agent action starts one, and so does a workflow's stage that has a role."
                }
              />
              <Pager next={next} />
            </>
          )}
        </QueryResult>
      </Panel>
      <div className="columns">
        <Panel title="Agents">
          <Agents />
        </Panel>
        <Panel title="Inbox" aside={<SelectFilter name="inbox" label="Whose inbox" choices={inboxes} />}>
          <Conversation target={inbox} />
        </Panel>
      </div>
    </Page>
  );
}

function SessionTable(props: { items: Session[]; empty: string }): ReactNode {
  return (
    <Table
      {...props}
      keyOf={({ sessionId }) => sessionId}
      columns={{
        Status: { width: 122, cell: ({ status }) => <Status of={status} /> },
        Role: {
          width: 130,
          cell: ({ sessionId, role }) => <RowLink to={to.session(sessionId)}>{role}</RowLink>,
        },
        'Works on': {
          cell: (session) => taskNamedIn(session) ?? session.workflowId,
        },
        Runner: { width: 110, cell: ({ runner }) => runner },
        Note: {
          cell: ({ question, waiting, error, abandoned }) => (
            <span className="muted">
              {plain(
                (
                  (question && `asks: ${question.text}`) ??
                  waiting ??
                  error ??
                  (abandoned && 'did not move its task') ??
                  ''
                ).slice(0, 200),
              )}
            </span>
          ),
        },
        Cost: {
          width: 120,
          kind: 'figure',
          cell: (session) => describeCost(costOf([session])),
        },
        Took: {
          width: 76,
          kind: 'figure',
          cell: ({ startedAt, completedAt }) => <Elapsed from={startedAt} to={completedAt} />,
        },
        Created: { width: 96, kind: 'figure', cell: ({ createdAt }) => <Ago time={createdAt} /> },
      }}
    />
  );
}
