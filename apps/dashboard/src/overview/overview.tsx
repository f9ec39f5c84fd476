import type { ReactNode } from 'react';
import type { Report } from '#attention/api';
import type { Statistics } from '#history/api';
import { costText, OTHER_ENDINGS } from '#sdk/wording';
import { useLive } from '../connection/live.js';
import { counted, duration, number, outcomesOf, successRate } from '../parts/figures.js';
import { ago, SelectFilter, SPANS, useSpan } from '../parts/filters.js';
import { QueryResult, Page } from '../parts/page.js';
import { PauseAllButton } from '../plan/pause.js';
import { Attention } from './attention.js';
import { Listeners, Queues, Workers } from './capacity.js';
import { Charts } from './charts.js';
import { Costs } from './costs.js';
import './overview.css';
import { Finished, ParkedRunners, UnderWay, useReport } from './report.js';

const { '24h': usual, ...others } = SPANS;

export function OverviewPage(): ReactNode {
  const { span = '24h', warning } = useSpan();
  const status = useLive(['status'], (api) => api.status(), { restMs: 2000 });
  const report = useReport(span);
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
      actions={
        <>
          <PauseAllButton />
          <SelectFilter name="span" label="Time" choices={{ '': usual, ...others }} />
        </>
      }
    >
      {warning}
      <Attention />
      <QueryResult query={report}>
        {(answer) => (
          <>
            <Totals of={totalsOfWork(answer)} />
            {answer.parked.length > 0 && <ParkedRunners parked={answer.parked} />}
            <div className="columns">
              <Finished list="landed" report={answer} />
              <UnderWay {...answer} />
              {OTHER_ENDINGS.filter((list) => answer.counts[list] > 0).map((list) => (
                <Finished key={list} list={list} report={answer} />
              ))}
            </div>
            <Costs {...answer} />
          </>
        )}
      </QueryResult>
      <h2 className="part">Hooks and workers</h2>
      <QueryResult query={statistics}>
        {(answer) => (
          <>
            <Totals of={totalsOfHooks(answer)} />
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
      {data?.bus === 'nats' && <Workers workers={data.workers} />}
    </Page>
  );
}

type Figures = Record<string, string | undefined>;

function totalsOfWork({ counts, ...spent }: Report): Figures {
  return {
    'Tasks landed': number(counts.landed),
    'In progress': number(counts.inProgress),
    'Not started': number(counts.notStarted),
    Cost: costText(spent),
  };
}

function totalsOfHooks({ counts, p50, p95 }: Statistics): Figures {
  const { all, failed } = outcomesOf(counts);
  return {
    Executions: number(all),
    'Success rate': successRate(counts),
    Failed: number(failed),
    'Queued or running': number((counts.queued ?? 0) + (counts.running ?? 0)),
    'Median latency': duration(p50),
    '95th percentile': duration(p95),
  };
}

function Totals({ of: totals }: { of: Figures }): ReactNode {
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
