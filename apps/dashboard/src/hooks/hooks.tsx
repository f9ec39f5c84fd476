import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { HookSummary } from '#hooks/api';
import { useLive } from '../connection/live.js';
import { useHasRights } from '../connection/rights.js';
import { Ago, number, outcomesOf, successRate } from '../parts/figures.js';
import { ago, ClearFilters, Search, useFilters } from '../parts/filters.js';
import { to } from '../parts/links.js';
import { QueryResult, Page, Panel } from '../parts/page.js';
import { Tag } from '../parts/status.js';
import { RowLink, Table } from '../parts/table.js';
import { RunButton, Switch } from './controls.js';
import { FileErrors } from './file-errors.js';
import { ExportButton, ImportButton } from './transfer.js';
import { useHooks } from './use-hooks.js';

const MAX_ROWS = 200;

export function HooksPage(): ReactNode {
  const [{ find = '' }] = useFilters();
  const hooks = useHooks({ restMs: 1000 });
  const week = useLive(['statistics', '7d'], (api) => api.executions.statistics({ since: ago('7d') }), {
    restMs: 2000,
  });
  const isAdmin = useHasRights('admin');
  const counts = new Map(week.data?.hooks.map((each) => [each.hookId, each.counts]));
  const isFound = ({ name, triggers, file }: HookSummary): boolean =>
    [name, ...triggers, file].join('\n').toLowerCase().includes(find.toLowerCase());

  return (
    <Page
      title="Hooks"
      actions={
        <>
          {isAdmin && <ImportButton />}
          <ExportButton />
          {isAdmin && (
            <Link className="button primary" to="/hooks/new">
              <Plus />
              New hook
            </Link>
          )}
        </>
      }
    >
      <FileErrors />
      <search className="row">
        <Search name="find" label="Name, trigger or file" />
        <ClearFilters />
      </search>
      <Panel>
        <QueryResult query={hooks}>
          {(all) => {
            const found = all.filter(isFound);
            return (
              <>
                <Table
                  items={found.slice(0, MAX_ROWS)}
                  keyOf={({ id }) => id}
                  empty={
                    find
                      ? 'No hook matches.'
                      : 'No hooks yet. Write one in .hookline/hooks.yaml, or start with New hook.'
                  }
                  columns={{
                    On: { width: 56, cell: (hook) => <Switch {...hook} /> },
                    Hook: {
                      cell: ({ id, name, timing }) => (
                        <>
                          <RowLink to={to.hook(id)}>{name}</RowLink> {timing === 'before' && <Tag>guard</Tag>}
                        </>
                      ),
                    },
                    Trigger: { cell: ({ triggers }) => <code>{triggers.join(', ') || 'manual'}</code> },
                    'Kept in': {
                      cell: ({ file = 'the registry' }) => (
                        <span className="muted">{file.replace('.hookline/', '')}</span>
                      ),
                    },
                    Successes: {
                      width: 90,
                      kind: 'figure',
                      cell: ({ executionCount }) => number(executionCount),
                    },
                    'Runs, 7d': {
                      width: 84,
                      kind: 'figure',
                      cell: ({ id }) =>
                        week.data && number(outcomesOf(counts.get(id)).all - (counts.get(id)?.skipped ?? 0)),
                    },
                    'Success, 7d': {
                      width: 96,
                      kind: 'figure',
                      cell: ({ id }) => (
                        <span className={outcomesOf(counts.get(id)).failed > 0 ? 'bad' : undefined}>
                          {successRate(counts.get(id)) ?? '–'}
                        </span>
                      ),
                    },
                    'Last run': {
                      width: 90,
                      kind: 'figure',
                      cell: ({ lastExecutedAt }) =>
                        lastExecutedAt ? <Ago time={lastExecutedAt} /> : <span className="muted">never</span>,
                    },
                    'By hand': isAdmin && {
                      width: 84,
                      kind: 'figure',
                      cell: (hook) => <RunButton {...hook} />,
                    },
                  }}
                />
                {found.length > MAX_ROWS && (
                  <footer className="muted">
                    The first {MAX_ROWS} of {number(found.length)}. Filter to find the others.
                  </footer>
                )}
              </>
            );
          }}
        </QueryResult>
      </Panel>
    </Page>
  );
}
