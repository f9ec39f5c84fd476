import { Injectable } from '@nestjs/common';
import { FAILURES, HooklineError } from '#contracts';
import type { ExecutionStatus } from '#contracts';
import { ReadModels } from '#engine/http';
import { EventStore } from '#engine/store';
import { hooksNamed } from '#hooks/orchestrator';
import type { StatisticsQuery } from '../api/routes.js';
import type { Statistics, Tally } from '../api/views.js';

const MINUTE_MS = 60_000;
const DAY_MS = 1440 * MINUTE_MS;
const STEPS = [1, 5, 15, 30, 60, 180, 360, 720, 1440].map((minutes) => minutes * MINUTE_MS);
const MAX_PERIODS = 64;
/** Durations are counted in classes that each are 2 % wider than the last, which spares the store a sort. */
const CLASS_RATIO = 1.02;

interface Group {
  period: number;
  hook_id: string;
  status: ExecutionStatus | 'debounced';
  class: number;
  count: number;
}

@Injectable()
export class ExecutionStatistics {
  constructor(
    private readonly models: ReadModels,
    private readonly store: EventStore,
  ) {}

  async of(query: StatisticsQuery): Promise<Statistics> {
    await this.models.catchUp();
    const until = query.until === undefined ? Date.now() + 1 : Date.parse(query.until);
    const since = query.since === undefined ? until - DAY_MS : Date.parse(query.since);
    if (since >= until) throw new HooklineError('invalid-request', '"since" must come before "until"');
    const least = (until - since) / MAX_PERIODS;
    const step = STEPS.find((each) => each >= least) ?? Math.ceil(least / DAY_MS) * DAY_MS;
    const first = since - (since % step);

    const hooks = query.hook === undefined ? undefined : await hooksNamed(this.models, query.hook);
    const { database } = this.store;
    const groups = await database.rows<Group>(
      `select ((triggered_at - $3) / $4)::int as period, hook_id, status, sum(count)::int as count,
         round(ln(greatest(duration, 1)::float8) / ${Math.log(CLASS_RATIO)}::float8)::int as class
       from (
         select triggered_at, hook_id, status, duration, 1 as count from ${database.schema}.executions union all
         select triggered_at, hook_id, status, duration, count from ${database.schema}.pruned_statistics) as all_runs
       where triggered_at >= $1 and triggered_at < $2 and ($5::text[] is null or hook_id = any($5))
       group by period, hook_id, status, class order by class`,
      [since, until, first, step, hooks?.map(({ key }) => key)],
    );

    const [byPeriod, byHook] = [groupedBy(groups, 'period'), groupedBy(groups, 'hook_id')];
    return {
      ...tallyOf(groups),
      step,
      periods: Array.from({ length: Math.ceil((until - first) / step) }, (_, period) => ({
        start: new Date(first + period * step).toISOString(),
        ...tallyOf(byPeriod.get(period) ?? []),
      })),
      hooks: [...byHook].map(([hookId, own]) => ({ hookId, counts: tallyOf(own).counts })),
    };
  }
}

function groupedBy<Key extends keyof Group>(groups: Group[], key: Key): Map<Group[Key], Group[]> {
  const found = new Map<Group[Key], Group[]>();
  for (const group of groups) {
    const others = found.get(group[key]);
    if (others) others.push(group);
    else found.set(group[key], [group]);
  }
  return found;
}

/** `groups` are in order of duration. */
function tallyOf(groups: Group[]): Tally {
  const counts: Tally['counts'] = {};
  for (const { status, count } of groups) {
    const name = status === 'debounced' ? 'skipped' : status;
    counts[name] = (counts[name] ?? 0) + count;
  }
  const ended = groups.filter(({ status }) => ['succeeded', ...FAILURES].includes(status));
  const total = ended.reduce((sum, { count }) => sum + count, 0);
  const percentile = (share: number): number | undefined => {
    let seen = 0;
    const reached = ended.find(({ count }) => (seen += count) >= share * total);
    return reached && Math.round(CLASS_RATIO ** reached.class);
  };
  return { counts, p50: percentile(0.5), p95: percentile(0.95) };
}
