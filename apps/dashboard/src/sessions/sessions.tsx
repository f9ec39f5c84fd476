import type { ReactNode } from 'react';
import { SESSION_STATUSES } from '#contracts';
import { useLive } from '../connection/live.js';
import {
  asChoices,
  SelectFilter,
  ClearFilters,
  NEWEST,
  Pager,
  Search,
  useFilters,
} from '../parts/filters.js';
import { QueryResult, Page, Panel } from '../parts/page.js';
import { Agents } from './agents.js';
import { Conversation } from './conversation.js';
import { SessionTable } from './session-table.js';
import './sessions.css';

export function SessionsPage(): ReactNode {
  const [{ role: search, status, after, inbox = 'control' }] = useFilters();
  const page = useLive(['sessions', search, status, after], (api) =>
    api.sessions.list({ ...NEWEST, limit: 20, search, status, after }),
  );
  const roles = useLive(['inboxes'], (api) => api.call('GET /v1/inboxes', {}), { restMs: 10_000 });
  const inboxes = {
    '': 'control',
    ...asChoices(['orchestrator', ...(roles.data?.items ?? [])].filter((name) => name !== 'control')),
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
                  (search ?? status)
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
