import type { ReactNode } from 'react';
import { EXECUTION_STATUSES, FAILURES } from '#contracts';
import { useLive } from '../connection/live.js';
import {
  ago,
  asChoices,
  SelectFilter,
  ClearFilters,
  FixedFilter,
  TimeFilter,
  NEWEST,
  Pager,
  PauseButton,
  Search,
  SPANS,
  usePausedFilters,
  useSpan,
} from '../parts/filters.js';
import { QueryResult, Page, Panel } from '../parts/page.js';
import { ExecutionTable } from './execution-table.js';

const STATUSES = { '': 'Any status', [FAILURES.join(',')]: 'Any failure', ...asChoices(EXECUTION_STATUSES) };

export function ExecutionsPage(): ReactNode {
  const [filters, paused] = usePausedFilters();
  const { hook, status, subject, search, since, until, after } = filters;
  const { span, warning } = useSpan();
  const isCustom = filters.span === 'custom';
  const page = useLive(
    ['executions', filters],
    (api) =>
      api.executions.list({
        ...NEWEST,
        hook,
        status,
        subject,
        search,
        after,
        ...(isCustom ? { since, until } : { since: span && ago(span) }),
      }),
    { paused },
  );
  const hooks = useLive(['hook names'], (api) => api.call('GET /v1/hook-names', {}), { restMs: 10_000 });

  return (
    <Page title="Executions" actions={<PauseButton />}>
      <search className="row">
        <SelectFilter
          name="hook"
          label="Hook"
          choices={{ '': 'Any hook', ...asChoices(hooks.data?.items ?? []) }}
        />
        <SelectFilter name="status" label="Status" choices={STATUSES} />
        <Search name="search" label="Subject" hint="Part of a subject" />
        <FixedFilter name="subject" label="Subject" />
        <SelectFilter name="span" label="Time" choices={{ '': 'Any time', ...SPANS, custom: 'Between…' }} />
        {isCustom && (
          <>
            <TimeFilter name="since" label="from" />
            <TimeFilter name="until" label="to" />
          </>
        )}
        <ClearFilters />
      </search>
      {!isCustom && warning}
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
