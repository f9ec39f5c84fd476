import type { ReactNode } from 'react';
import type { Statistics } from '#contracts';
import { useLive } from '../connection/live.js';
import { counted, duration, number, outcomesOf, successRate } from '../parts/figures.js';
import { ago, SelectFilter, SPANS, useFilters } from '../parts/filters.js';
import { QueryResult, Page, Panel } from '../parts/page.js';
import { Attention } from './attention.js';
import { Listeners, Queues } from './capacity.js';
import { Charts } from './charts.js';
import './overview.css';

const { '24h': usual, ...others } = SPANS;

export function OverviewPage(): ReactNode {
  const [{ span = '24h' }] = useFilters();
  const status = useLive(['status'], (api) => api.status());
  const statistics = useLive(['statistics', span], (api) => api.executions.statistics({ since: ago(span) }), {
    restMs: 2000,
  });
  const { data } = status;
  return (
    <Page
      title="Overview"
      badge={
        data && (
          <span className="muted">
            {data.store} store · {data.bus} bus · {counted(data.position, 'event')} · version {data.version}
          </span>
        )
      }
      actions={<SelectFilter name="span" label="Time" choices={{ '': usual, ...others }} />}
    >
      <Panel title="Needs a person">
        <QueryResult query={status}>{(answer) => <Attention status={answer} span={span} />}</QueryResult>
      </Panel>
      <QueryResult query={statistics}>
        {(answer) => (
          <>
            <Totals {...answer} />
            <Charts {...answer} />
          </>
        )}
      </QueryResult>
      {data && (
        <div className="columns">
          <Queues queues={data.queues} />
          <Listeners listeners={data.listeners} />
        </div>
      )}
    </Page>
  );
}

function Totals({ counts, p50, p95 }: Statistics): ReactNode {
  const { all, failed } = outcomesOf(counts);
  const totals = {
    Executions: number(all),
    'Success rate': successRate(counts),
    Failed: number(failed),
    'Queued or running': number((counts.queued ?? 0) + (counts.running ?? 0)),
    'Median latency': duration(p50),
    '95th percentile': duration(p95),
  };
  return (
    <dl className="panel totals">
      {Object.entries(totals).map(([name, value = '–']) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
