import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { globSync } from 'tinyglobby';
import { upcast } from '#contracts';
import type { HooklineEvent } from '#contracts';
import { collect } from '#sdk';
import { PACKAGE_DIR } from '#workspace';
import { Deployment, TOKEN } from './harness/deployment.js';
import { IS_FULL_RUN } from './harness/full-run.js';
import { modesOf } from './harness/in-each-mode.js';
import { prune, rebuild } from './harness/maintenance.js';

/**
 * Each folder has a backup that a release made, and that release's answers about it, by route. Most also have
 * `schema.sql`, which is what `pg_dump` gave for the store that the backup was made of. A restore ends unfinished
 * work, so the answers about that are apart, in `schema-answers.json`.
 */
const RELEASED = join(PACKAGE_DIR, 'test/released');

/** How many events each folder has, and the status that its blocked task had before. */
const CONTENTS: Record<string, { events: number; unblocked: string }> = {
  '0.1.0': { events: 281, unblocked: 'todo' },
  'format-1': { events: 57, unblocked: 'in-progress' },
  'format-2': { events: 57, unblocked: 'in-progress' },
  'format-4': { events: 108, unblocked: 'in-progress' },
  'format-5': { events: 64, unblocked: 'in-progress' },
  'format-6': { events: 90, unblocked: 'todo' },
};

/** The oldest schema goes through every migration. */
const QUICK = [
  '0.1.0/backup.ndjson',
  'format-1/schema.sql',
  'format-2/backup.ndjson',
  'format-4/backup.ndjson',
  'format-5/schema.sql',
  'format-6/schema.sql',
];

const FILES = IS_FULL_RUN ? globSync('*/{backup.ndjson,schema.sql}', { cwd: RELEASED }) : QUICK;

describe.each(FILES.flatMap((file) => modesOf('embedded').map((mode) => ({ file, mode }))))(
  '$file, $mode',
  ({ file, mode }) => {
    const release = dirname(file);
    const backup = join(RELEASED, release, 'backup.ndjson');
    const isSchema = file.endsWith('.sql');
    const read = (name: string) => readFileSync(join(RELEASED, release, name), 'utf8');
    const answers = ['answers.json', ...(isSchema ? ['schema-answers.json'] : [])].flatMap((name) =>
      Object.entries(JSON.parse(read(name)) as Record<string, object>),
    );
    const deployment = new Deployment(mode, {
      without: ['watcher', 'command-worker', 'agent-spawner', 'messenger'],
    });

    beforeAll(() =>
      deployment.start(async () => {
        if (isSchema) return deployment.withStoreAlone(read('schema.sql'));
        const env = mode === 'embedded' ? {} : { HOOKLINE_DATABASE_URL: deployment.servers.postgres.url };
        expect(await deployment.repo.run(['restore', backup], { env })).toMatchObject({ exitCode: 0 });
      }),
    );
    afterAll(() => deployment.destroy());

    it('has every event as it was, in its current name and shape', async () => {
      const lines = read('backup.ndjson').trim().split('\n');
      const events = lines
        .map((line) => JSON.parse(line) as HooklineEvent)
        .filter((line) => 'specversion' in line);
      expect(events.length).toBe(CONTENTS[release]?.events);
      expect((await collect(deployment.api.events.list, events.length)).items).toEqual(events.map(upcast));
    });

    it('finds the events of a renamed type by either name, and by a pattern of either', async () => {
      const claims = read('backup.ndjson').split(/"type":"@?action:claimed"/).length - 1;
      for (const type of ['action:claimed', '@action:claimed', 'action:c*', '@action:c*']) {
        const { items } = await deployment.api.events.list({ type, limit: claims });
        expect(items.map((event) => event.type)).toEqual(Array(claims).fill('@action:claimed'));
      }
    });

    it('gives the answers that it gave then, and may add to them', async () => {
      for (const [route, answer] of answers) {
        const response = await fetch(deployment.api.connection.url + route, {
          headers: { authorization: `Bearer ${TOKEN}` },
        });
        expect({ [route]: await response.json() }).toMatchObject({ [route]: answer });
      }
    });

    it('finds each task by its title, and gives it a priority', async () => {
      const { tasks } = deployment.api;
      const { items } = await tasks.list();
      expect(items.length).toBeGreaterThan(0);
      for (const task of items) {
        expect(task.priority).toEqual(expect.any(Number));
        expect((await tasks.list({ search: task.title.toUpperCase() })).items).toContainEqual(task);
      }
    });

    it('keeps its tasks, sessions and counts through a prune and a rebuild', async () => {
      const { api } = deployment;
      const lasting = () =>
        Promise.all([api.tasks.list(), api.sessions.list(), api.call('GET /v1/hooks', {})]);
      const before = await lasting();
      expect((await prune(api)).executions).toBeGreaterThan(0);
      await rebuild(api);
      expect(await lasting()).toEqual(before);
    });

    it('goes on from where it stood', async () => {
      expect((await deployment.api.tasks.unblock('login/002-session')).status).toBe(
        CONTENTS[release]?.unblocked,
      );
    });
  },
);
