import type { QueryRunner } from 'typeorm';
import { Migration } from './migration.js';

/** Storage format 3: a task's sessions can be found by its subject. */
export class Sessions1000000000003 extends Migration {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(
      `create index events_session_subject on events (subject) where type = 'session:created' and stream is not null`,
    );
  }
}
