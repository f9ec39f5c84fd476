import { useState } from 'react';
import type { ReactNode } from 'react';
import { EXECUTION_STATUSES, FAILURES } from '#contracts';
import { useLive } from '../connection/live.js';
import { useHooks } from '../hooks/use-hooks.js';
import {
  ago,
  asChoices,
  SelectFilter,
  ClearFilters,
  TimeFilter,
  NEWEST,
  Pager,
  PauseButton,
  Search,
  SPANS,
  useFilters,
} from '../parts/filters.js';
import { QueryResult, Page, Panel } from '../parts/page.js';
import { ExecutionTable } from './execution-table.js';

const STATUSES = { '': 'Any status', [FAILURES.join(',')]: 'Any failure', ...asChoices(EXECUTION_STATUSES) };

export function ExecutionsPage(): ReactNode {
  const [filters] = useFilters();
  const { hook, status, subject, span, since, until, after } = filters;
  const [paused, setPaused] = useState(false);
  const isCustom = span === 'custom';
  const page = useLive(
    ['executions', filters],
    (api) =>
      api.executions.list({
        ...NEWEST,
        hook,
        status,
        subject,
        after,
        ...(isCustom ? { since, until } : { since: span && ago(span) }),
      }),
    { paused },
  );
  const hooks = useHooks({ restMs: 10_000 }).data ?? [];

  return (
    <Page title="Executions" actions={<PauseButton paused={paused} onChange={setPaused} />}>
      <search className="row">
        <SelectFilter
          name="hook"
          label="Hook"
          choices={{ '': 'Any hook', ...asChoices(hooks.map(({ name }) => name).sort()) }}
        />
        <SelectFilter name="status" label="Status" choices={STATUSES} />
        <Search name="subject" label="Subject" hint="Subject, such as CHAIN/task" />
        <SelectFilter name="span" label="Time" choices={{ '': 'Any time', ...SPANS, custom: 'Between…' }} />
        {isCustom && (
          <>
            <TimeFilter name="since" label="from" />
            <TimeFilter name="until" label="to" />
          </>
        )}
        <ClearFilters />
      </search>
      <Panel>
        <QueryResult query={page}>
          {({ items, next }) => (
            <>
              <ExecutionTable
                items={items}
                empty={
                  Object.keys(filters).length > 0
                    ? 'No execution matches. Loosen a filter, or clear them.'
                    : 'No hook has run yet. Add one under Hooks, then move a task or try "hookline emit TYPE".'
                }
              />
              <Pager next={next} />
            </>
          )}
        </QueryResult>
      </Panel>
    </Page>
  );
}
