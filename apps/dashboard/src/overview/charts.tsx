import { useState } from 'react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Statistics, Tally } from '#history/api';
import { duration, number, outcomesOf } from '../parts/figures.js';
import { to } from '../parts/links.js';
import { Empty, Panel } from '../parts/page.js';
import type { Tone } from '../parts/status.js';

interface Series {
  name: string;
  tone: Tone;
  of: (tally: Tally) => number | undefined;
}

const OUTCOMES: Series[] = [
  { name: 'succeeded', tone: 'good', of: ({ counts }) => outcomesOf(counts).succeeded },
  { name: 'failed', tone: 'bad', of: ({ counts }) => outcomesOf(counts).failed },
  { name: 'other', tone: 'muted', of: ({ counts }) => outcomesOf(counts).other },
];
const LATENCY: Series[] = [
  { name: 'median', tone: 'busy', of: ({ p50 }) => p50 },
  { name: '95th', tone: 'warn', of: ({ p95 }) => p95 },
];

const MOMENT = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: '2-digit',
  minute: '2-digit',
  hourCycle: 'h23',
});
const SHORT = new Intl.NumberFormat(undefined, { notation: 'compact' });

export function Charts({ hook, ...statistics }: Statistics & { hook?: string }): ReactNode {
  if (outcomesOf(statistics.counts).all === 0)
    return (
      <Panel title="Outcomes and latency">
        <Empty>No hook has run in this time. "hookline emit TYPE" or a task's transition sets one off.</Empty>
      </Panel>
    );
  return (
    <div className="columns">
      <Panel title="Outcomes">
        <Chart kind="bars" series={OUTCOMES} {...{ statistics, hook }} />
      </Panel>
      <Panel title="Latency, from trigger to end">
        <Chart kind="lines" series={LATENCY} {...{ statistics, hook }} />
      </Panel>
    </div>
  );
}

interface ChartProps {
  kind: 'bars' | 'lines';
  series: Series[];
  statistics: Statistics;
  hook?: string;
}

function Chart({ kind, series, statistics, hook }: ChartProps): ReactNode {
  const { periods, step } = statistics;
  const [pointed, point] = useState<string>();
  const shown = periods.find(({ start }) => start === pointed);
  const heights = periods.map((period) => series.map(({ of }) => of(period) ?? 0));
  const top = roundedUp(
    Math.max(...heights.map((each) => (kind === 'bars' ? each.reduce((a, b) => a + b) : Math.max(...each)))),
  );
  const moment = (start = ''): string => MOMENT.format(new Date(start));

  return (
    <figure className="chart">
      <figcaption className="row">
        {series.map(({ name, tone, of }) => (
          <span key={name} className={`key ${tone}`}>
            {name}{' '}
            {kind === 'bars'
              ? number(of(shown ?? statistics) ?? 0)
              : (duration(of(shown ?? statistics)) ?? '–')}
          </span>
        ))}
        <span className="push">{shown ? moment(shown.start) : `every ${duration(step)}`}</span>
      </figcaption>
      <div className="scale" aria-hidden>
        {[top, top / 2, 0].map((mark) => (
          <span key={mark}>{kind === 'bars' || mark === 0 ? SHORT.format(mark) : duration(mark)}</span>
        ))}
      </div>
      <div
        className="plot"
        aria-hidden
        onPointerLeave={() => {
          point(undefined);
        }}
      >
        {periods.map((period) => (
          <Link
            key={period.start}
            tabIndex={-1}
            to={to.executions({
              ...(hook && { hook }),
              span: 'custom',
              since: period.start,
              until: new Date(Date.parse(period.start) + step).toISOString(),
            })}
            onPointerEnter={() => {
              point(period.start);
            }}
          >
            {kind === 'bars' &&
              series.map(({ name, tone, of }) => {
                const value = of(period) ?? 0;
                return (
                  value > 0 && (
                    <span key={name} className={tone} style={{ height: `${(100 * value) / top}%` }} />
                  )
                );
              })}
          </Link>
        ))}
        {kind === 'lines' && (
          <svg viewBox={`-0.5 -1 ${periods.length} 1`} preserveAspectRatio="none">
            {series.toReversed().map(({ name, tone, of }) => (
              <Line key={name} tone={tone} shares={periods.map((period) => (of(period) ?? NaN) / top)} />
            ))}
          </svg>
        )}
      </div>
      <div className="axis" aria-hidden>
        {[0, periods.length >> 1, periods.length - 1].map((index, place) => (
          <span key={place}>{moment(periods[index]?.start)}</span>
        ))}
      </div>
    </figure>
  );
}

/** A period with no value is a gap, so each point also gets a dot. */
function Line({ tone, shares }: { tone: Tone; shares: number[] }): ReactNode {
  const points = shares.flatMap((share, x) => (Number.isNaN(share) ? [] : { x, at: `${x} ${-share}` }));
  return (
    <g className={tone}>
      <path
        strokeWidth={1.5}
        d={points.map(({ x, at }, index) => (points[index - 1]?.x === x - 1 ? 'L' : 'M') + at).join('')}
      />
      <path strokeWidth={4} d={points.map(({ at }) => `M${at}h0`).join('')} />
    </g>
  );
}

function roundedUp(value: number): number {
  const unit = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  return unit * ([1, 2, 3, 4, 6, 8].find((step) => step * unit >= value && (step * unit) % 2 === 0) ?? 10);
}
