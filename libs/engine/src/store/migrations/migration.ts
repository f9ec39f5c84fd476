import type { MigrationInterface, QueryRunner } from 'typeorm';

/** A released migration is never edited; a change is a new one. */
export abstract class Migration implements MigrationInterface {
  abstract up(runner: QueryRunner): Promise<void>;

  down(): Promise<void> {
    return Promise.reject(new Error('the history is never migrated down; restore a backup instead'));
  }
}
