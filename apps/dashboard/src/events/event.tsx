import type { ReactNode } from 'react';
import { Link, useParams } from 'react-router';
import { useLive } from '../connection/live.js';
import { exactTime } from '../parts/figures.js';
import { to } from '../parts/links.js';
import { QueryResult, DetailList, Empty, Page, PageOf, Panel, TextPanel } from '../parts/page.js';
import { Status } from '../parts/status.js';
import { RowLink } from '../parts/table.js';
import { Advice } from '../parts/text.js';
import { TracePanel } from './trace.js';

export function EventPage(): ReactNode {
  const { id = '' } = useParams();
  const query = useLive(['event', id], (api) => api.events.get(id), { restMs: 60_000 });
  return (
    <PageOf query={query} noun="Event">
      {({ id: eventId, type, subject, position, time, user, source, causationid, data }) => (
        <Page title={type} within={['Events', '/events']} badge={<span className="muted">{subject}</span>}>
          <div className="columns with-side">
            <div className="stack">
              <Verdicts eventId={eventId} />
              <TracePanel target={eventId} />
            </div>
            <div className="stack">
              <Panel title="Details">
                <DetailList
                  of={{
                    Subject: subject && <Link to={to.events({ subject })}>{subject}</Link>,
                    Time: exactTime(time),
                    By: user,
                    Source: source,
                    Cause: causationid && <Link to={to.event(causationid)}>an earlier event</Link>,
                    Position: position,
                    Id: <code>{eventId}</code>,
                  }}
                />
              </Panel>
              <TextPanel title="Data">{data}</TextPanel>
            </div>
          </div>
        </Page>
      )}
    </PageOf>
  );
}

function Verdicts({ eventId }: { eventId: string }): ReactNode {
  const why = useLive(['why', eventId], (api) => api.history.why(eventId));
  return (
    <Panel title="Why each hook ran, or did not">
      <QueryResult query={why}>
        {({ hooks, note }) =>
          note !== undefined || hooks.length === 0 ? (
            <Empty>{note ?? 'No hook has this trigger.'}</Empty>
          ) : (
            <ul className="items">
              {hooks.map(({ verdict, status, hookId, hookName, executionId, reason }, index) => (
                <li key={index}>
                  <div className="row">
                    <RowLink to={executionId === undefined ? to.hook(hookId) : to.execution(executionId)}>
                      {hookName}
                    </RowLink>
                    <Status
                      of={
                        verdict === 'ran' ? (status ?? verdict) : verdict.replace('undefined', 'not defined')
                      }
                    />
                  </div>
                  <p className="muted">
                    <Advice>{reason}</Advice>
                  </p>
                </li>
              ))}
            </ul>
          )
        }
      </QueryResult>
    </Panel>
  );
}
