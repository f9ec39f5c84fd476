import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Report, ReportedTask } from '#attention/api';
import { capitalised, costText, RUNNER_TROUBLE_WORDS, shortHash } from '#sdk/wording';
import type { OTHER_ENDINGS } from '#sdk/wording';
import { useLive } from '../connection/live.js';
import { Ago, counted, duration, exactTime, number, useNow } from '../parts/figures.js';
import { ago } from '../parts/filters.js';
import { to } from '../parts/links.js';
import { Empty, Panel } from '../parts/page.js';
import { Status } from '../parts/status.js';
import { RowLink } from '../parts/table.js';
import { Advice } from '../parts/text.js';

const MAX_ROWS = 12;

export function useReport(span: string): UseQueryResult<Report> {
  return useLive(['report', span], (api) => api.report({ since: ago(span) }), { restMs: 2000 });
}

type FinishedList = 'landed' | (typeof OTHER_ENDINGS)[number];

export function Finished({ list, report }: { list: FinishedList; report: Report }): ReactNode {
  const tasks: (ReportedTask & { notes?: string[] })[] = report[list];
  const shown = tasks.toReversed().slice(0, MAX_ROWS);
  return (
    <Panel title={capitalised(list)}>
      {shown.length === 0 && <Empty>Nothing in this time.</Empty>}
      <ul className="items">
        {shown.map(({ subject, title, time, commitHash, notes = [], reason = [], ...spent }) => (
          <li key={subject}>
            <div className="row">
              <RowLink to={to.task(subject)}>{title}</RowLink>
              <span className="push">{costText(spent)}</span>
            </div>
            <div className="row">
              {subject !== title && <span className="muted">{subject}</span>}
              {commitHash && <code className="muted">{shortHash(commitHash)}</code>}
              <Ago time={time} />
            </div>
            {[notes, reason].flat().map((note) => (
              <p key={note} className="cut muted">
                <Advice>{note}</Advice>
              </p>
            ))}
          </li>
        ))}
      </ul>
      <More count={report.counts[list] - shown.length} />
    </Panel>
  );
}

export function UnderWay({ inProgress, notStarted, counts }: Report): ReactNode {
  const shown = [...inProgress, ...notStarted].slice(0, MAX_ROWS);
  return (
    <Panel title="In progress, and next">
      {shown.length === 0 && <Empty>No other task is under way or waiting.</Empty>}
      <ul className="items">
        {shown.map(({ subject, title, status, waitingFor }) => (
          <li key={subject}>
            <div className="row">
              <RowLink to={to.task(subject)}>{title}</RowLink>
              {subject !== title && <span className="muted">{subject}</span>}
              <span className="push">
                <Status of={status} />
              </span>
            </div>
            <p className="muted">
              <Advice>{waitingFor.text}</Advice>
            </p>
          </li>
        ))}
      </ul>
      <More count={counts.inProgress + counts.notStarted - shown.length} />
    </Panel>
  );
}

function More({ count }: { count: number }): ReactNode {
  return (
    count > 0 && (
      <footer>
        <RowLink to="/work">and {number(count)} more</RowLink>
      </footer>
    )
  );
}

export function ParkedRunners({ parked }: Pick<Report, 'parked'>): ReactNode {
  const now = useNow();
  return (
    <Panel title="Parked runners">
      {parked.length === 0 && <Empty>No session waits for its runner.</Empty>}
      <ul className="items">
        {parked.map(({ runner, cause, until, sessions }) => (
          <li key={runner} className="row">
            <Status of="parked" />
            <strong>{runner}</strong>
            <RowLink to="/sessions?status=parked">{counted(sessions, 'session')}</RowLink>
            <span className="push">
              {cause === 'usage-limit' ? 'resets' : `${RUNNER_TROUBLE_WORDS[cause]}; next try`}{' '}
              {exactTime(until)} <span className="muted">in {duration(Date.parse(until) - now)}</span>
            </span>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
