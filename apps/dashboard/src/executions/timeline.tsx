import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { ActionRun, AttemptRun, Execution } from '#engine/api';
import type { Timeline } from '#hooks/api';
import { counted, duration, exactTime, Elapsed, useNow } from '../parts/figures.js';
import { to } from '../parts/links.js';
import { Panel } from '../parts/page.js';
import { Status, toneOf } from '../parts/status.js';
import { Fields, plain } from '../parts/text.js';
import './timeline.css';

interface Props {
  execution: Execution;
  timeline: Timeline;
}

function nameOf({ type, id }: ActionRun, index: number): string {
  return `${index + 1}. ${id === undefined ? type : `${id} (${type})`}`;
}

/** Each attempt as a bar, from the trigger to the end. The gaps are waits: for a turn, a rate limit, a worker or a retry. */
export function Waterfall({ execution: { actions, triggeredAt, completedAt }, timeline }: Props): ReactNode {
  const now = useNow();
  const since = (time?: string): number =>
    (time === undefined ? now : Date.parse(time)) - Date.parse(triggeredAt);
  const lasted = (attempt: AttemptRun): number =>
    Math.max(since(attempt.completedAt) - since(attempt.startedAt), 0);
  const share = (ms: number): string => `${Math.min((100 * ms) / Math.max(since(completedAt), 1), 100)}%`;
  return (
    <ol className="waterfall padded">
      {actions.map((action, index) => {
        const attempts = timeline.actions[index]?.attempts ?? [];
        return (
          <li key={index}>
            <span className="clipped">{nameOf(action, index)}</span>
            <span className="track">
              {attempts.map((attempt, number) => (
                <span
                  key={number}
                  className={toneOf(attempt.status)}
                  title={`Attempt ${number + 1}: ${attempt.status}, ${duration(lasted(attempt))}`}
                  style={{ left: share(since(attempt.startedAt)), width: share(lasted(attempt)) }}
                />
              ))}
            </span>
            <span className="figure">
              {attempts.length > 1 && `${counted(attempts.length, 'attempt')} · `}
              {attempts.length === 0
                ? action.skipReason
                  ? 'skipped'
                  : 'not run'
                : duration(attempts.reduce((sum, each) => sum + lasted(each), 0))}
            </span>
          </li>
        );
      })}
    </ol>
  );
}

export function Actions({ execution, timeline }: Props): ReactNode {
  return execution.actions.map((action, index) => {
    const {
      input: { type: _, id: __, timeout, retry, blocking, ...input } = {},
      attempts = [],
      sessionId,
    } = timeline.actions[index] ?? {};
    const { attempts: allowed } = retry as { attempts: number };
    const settings = [
      `timeout ${duration(timeout as number)}`,
      allowed > 1 && `up to ${allowed} attempts`,
      !blocking && 'not blocking',
    ];
    return (
      <Panel
        key={index}
        title={nameOf(action, index)}
        aside={
          <>
            {sessionId && <Link to={to.session(sessionId)}>Open its session</Link>}
            <span className="muted">{settings.filter(Boolean).join(' · ')}</span>
            <Status of={action.status} />
          </>
        }
      >
        <div className="padded stack">
          {action.skipReason && <p>Skipped: {plain(action.skipReason)}</p>}
          <h3>Input</h3>
          <Fields of={input} />
          {attempts.length > 0 && <h3>Attempts</h3>}
          {attempts.map((attempt, number) => (
            <Attempt key={number} {...attempt} number={number + 1} isLast={number === attempts.length - 1} />
          ))}
        </div>
      </Panel>
    );
  });
}

function Attempt({
  number,
  isLast,
  status,
  worker,
  startedAt,
  completedAt,
  output,
  error,
}: AttemptRun & { number: number; isLast: boolean }): ReactNode {
  return (
    <details className="attempt" open={isLast}>
      <summary title={`On worker ${worker}`}>
        Attempt {number}
        <Status of={status} />
        <span>
          <Elapsed from={startedAt} to={completedAt} />
        </span>
        <span>{exactTime(startedAt)}</span>
      </summary>
      <div className="stack">
        <Fields of={{ error, ...output }} />
        {!isLast && typeof output?.sessionId === 'string' && (
          <Link to={to.session(output.sessionId)}>Open the session of this attempt</Link>
        )}
      </div>
    </details>
  );
}
