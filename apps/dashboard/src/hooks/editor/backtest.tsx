import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { ReactNode } from 'react';
import type { JsonObject } from '#contracts';
import type { Difference } from '#history/api';
import { Api } from '../../connection/api.js';
import { Ago, counted, number } from '../../parts/figures.js';
import { ago, SPANS } from '../../parts/filters.js';
import { QueryResult } from '../../parts/page.js';
import { Tag } from '../../parts/status.js';
import { withoutEmpty, plain } from '../../parts/text.js';

export function Backtest({ content, hook }: { content: string; hook?: string }): ReactNode {
  const [span, setSpan] = useState('7d');
  const query = useQuery({
    queryKey: ['backtest', content, hook, span],
    queryFn: ({ signal }) =>
      new Api(signal).history.backtest({
        content,
        hook,
        isNew: hook === undefined,
        since: span === '' ? undefined : ago(span),
      }),
    staleTime: 10_000,
  });
  const { data } = query;
  const failing =
    data?.differences.filter(({ after }) => after?.some(({ error }) => error !== undefined)).length ?? 0;
  return (
    <div ref={data && bringIntoView}>
      <div className="row padded">
        <select
          aria-label="Events to try it on"
          value={span}
          onChange={({ target }) => {
            setSpan(target.value);
          }}
        >
          {Object.entries({ ...SPANS, '': 'All of the history' }).map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </select>
        {data && (
          <p>
            Over {counted(data.events, 'event')}:{' '}
            <strong>
              {(['gained', 'lost', 'changed', 'unchanged'] as const)
                .map((kind) => `${number(data[kind])} ${kind}`)
                .join(', ')}
            </strong>
            {failing > 0 && (
              <strong className="bad">. It would fail for {number(failing)} of those below.</strong>
            )}
          </p>
        )}
      </div>
      <QueryResult query={query}>
        {({ differences, gained, lost, changed, note }) => (
          <>
            {differences.length > 0 && (
              <ol className="items differences" tabIndex={0} aria-label="Differences">
                {differences.map((difference) => (
                  <DifferenceRow key={difference.event.id} {...difference} />
                ))}
              </ol>
            )}
            <p className="muted padded">
              {gained + lost + changed > differences.length && `These are the first ${differences.length}. `}
              {note}
            </p>
          </>
        )}
      </QueryResult>
    </div>
  );
}

function bringIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}

function DifferenceRow({
  change,
  event,
  before,
  after,
  settingsBefore,
  settingsAfter,
}: Difference): ReactNode {
  const [old, fresh] = [linesOf(settingsBefore, before), linesOf(settingsAfter, after)];
  const only = (lines: Line[], others: Line[]): Line[] =>
    lines.filter(({ key }) => !others.some((other) => other.key === key));
  // A setting is worth a line only where it is what changed.
  const isShown = ({ name }: Line): boolean =>
    change === 'changed' || !['timeout', 'retry', 'blocking'].includes(name);
  return (
    <li>
      <div className="row">
        <Tag>{change}</Tag>
        <strong>{event.type}</strong>
        {event.subject}
        <span className="push">
          <Ago time={event.time} />
        </span>
      </div>
      <pre>
        {only(old, fresh)
          .filter(isShown)
          .map(({ key }) => (
            <del key={key} className="bad">
              − {key}
            </del>
          ))}
        {only(fresh, old)
          .filter(isShown)
          .map(({ key }) => (
            <ins key={key} className="good">
              + {key}
            </ins>
          ))}
      </pre>
    </li>
  );
}

interface Line {
  name: string;
  /** The line as shown. An action's lines start with its number. */
  key: string;
}

function linesOf(settings: JsonObject = {}, actions: JsonObject[] = []): Line[] {
  return [settings, ...actions].flatMap((fields, place) =>
    Object.entries(withoutEmpty(fields)).map(([name, value]) => {
      const text = `${name}: ${plain(typeof value === 'string' ? value : JSON.stringify(value))}`;
      return { name, key: place === 0 ? text : `${place}. ${text}` };
    }),
  );
}
