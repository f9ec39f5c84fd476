import type { QueryRunner } from 'typeorm';
import { Migration } from './migration.js';

/** Storage format 2: executions can be found and counted by time. Both columns are milliseconds. */
export class ExecutionTimes1000000000002 extends Migration {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query('alter table executions add triggered_at bigint, add duration bigint');
    // From the events, as no query can look inside a row's state. An execution that has ended did so with its last one.
    await runner.query(`
      update executions x set (triggered_at, duration) = (
        select extract(epoch from first.time) * 1000,
          case when x.status not in ('queued', 'running') then extract(epoch from last.time - first.time) * 1000 end
        from events first, lateral (
          select time from events
          where stream = first.stream and position <= (select position from consumers where name = 'projector')
          order by version desc limit 1) as last
        where first.position = x.position)`);
    await runner.query('create index on executions (triggered_at) include (hook_id, status, duration)');
  }
}
