import type { ReactNode } from 'react';
import { Link, useParams } from 'react-router';
import type { Execution } from '#engine/api';
import { api } from '../connection/api.js';
import { useLive } from '../connection/live.js';
import { CancelButton } from '../parts/command.js';
import { duration, exactTime, Elapsed } from '../parts/figures.js';
import { to } from '../parts/links.js';
import { Message, DetailList, Page, PageOf, Panel, TextPanel } from '../parts/page.js';
import { Status } from '../parts/status.js';
import { Kind } from './execution-table.js';
import { RetryButton } from './retry-button.js';
import { Actions, Waterfall } from './timeline.js';

export function ExecutionPage(): ReactNode {
  const { id = '' } = useParams();
  const query = useLive(['execution', id], ({ executions }) =>
    Promise.all([executions.get(id), executions.timeline(id)]),
  );
  return (
    <PageOf query={query} noun="Execution">
      {([execution, timeline]) => {
        const { hookName, status, waiting, error, contextSnapshot, allowed } = execution;
        return (
          <Page
            title={hookName}
            within={['Executions', '/executions']}
            badge={
              <>
                <Status of={status} />
                <Kind {...execution} />
              </>
            }
            actions={
              allowed.includes('cancel') ? (
                <CancelButton
                  noun="execution"
                  effect="A running action is killed, and the later ones do not run."
                  run={() => api.executions.cancel(id)}
                />
              ) : (
                allowed.includes('retry') && <RetryButton execution={execution} look="primary" />
              )
            }
          >
            {waiting && <Message tone="warn">{`Waiting: ${waiting}`}</Message>}
            {error && <Message tone="bad">{error.split('\n', 1).join('')}</Message>}
            <div className="columns with-side">
              <div className="stack">
                <Panel title="Timeline">
                  <Waterfall execution={execution} timeline={timeline} />
                </Panel>
                <Actions execution={execution} timeline={timeline} />
              </div>
              <div className="stack">
                <Panel title="Details">
                  <Details {...execution} />
                </Panel>
                <TextPanel title="Context snapshot">{contextSnapshot}</TextPanel>
              </div>
            </div>
          </Page>
        );
      }}
    </PageOf>
  );
}

function Details(execution: Execution): ReactNode {
  const {
    executionId,
    hookId,
    hookName,
    eventId,
    eventType,
    subject,
    triggeredAt,
    completedAt,
    replayOf,
    supersededBy,
  } = execution;
  return (
    <DetailList
      of={{
        Hook: <Link to={to.hook(hookId)}>{hookName}</Link>,
        Event: <Link to={to.event(eventId)}>{eventType}: why and trace</Link>,
        Subject: subject && <Link to={to.executions({ subject })}>{subject}</Link>,
        'Replay of': replayOf && <Link to={to.event(replayOf)}>an earlier event</Link>,
        'Gave way to': supersededBy && <Link to={to.event(supersededBy)}>a later event</Link>,
        Triggered: exactTime(triggeredAt),
        Took: <Elapsed from={triggeredAt} to={completedAt} />,
        'Delayed by rate limit': duration(execution.rateLimitDelay),
        Depth: execution.chainDepth,
        Id: <code>{executionId}</code>,
      }}
    />
  );
}
