import type { QueryRunner } from 'typeorm';
import { Migration } from './migration.js';

/** Storage format 4: the sessions that wait for an answer can be found. */
export class Questions1000000000004 extends Migration {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query('alter table sessions add is_asking boolean not null default false');
    await runner.query('create index on sessions (position) where is_asking');
  }
}
