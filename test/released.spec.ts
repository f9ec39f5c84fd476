import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import type { HooklineEvent } from '#contracts';
import { collect } from '#sdk';
import { PACKAGE_DIR } from '#workspace';
import { Deployment, MODES, TOKEN } from './harness/deployment.js';
import { prune, rebuild } from './harness/maintenance.js';

/** Each folder has a backup that a release made, and that release's answers about it, by route. */
const RELEASED = join(PACKAGE_DIR, 'test/released');

describe.each(readdirSync(RELEASED).flatMap((release) => MODES.map((mode) => ({ release, mode }))))(
  'a backup of $release, $mode',
  ({ release, mode }) => {
    const backup = join(RELEASED, release, 'backup.ndjson');
    const answers = JSON.parse(readFileSync(join(RELEASED, release, 'answers.json'), 'utf8')) as Record<
      string,
      object
    >;
    const deployment = new Deployment(mode, {
      without: ['watcher', 'command-worker', 'agent-spawner', 'messenger'],
    });

    beforeAll(() =>
      deployment.start(async () => {
        const env = mode === 'embedded' ? {} : { HOOKLINE_DATABASE_URL: deployment.servers.postgres.url };
        expect(await deployment.repo.run(['restore', backup], { env })).toMatchObject({ exitCode: 0 });
      }),
    );
    afterAll(() => deployment.destroy());

    it('restores every event as it was', async () => {
      const lines = readFileSync(backup, 'utf8').trim().split('\n');
      const events = lines
        .map((line) => JSON.parse(line) as Partial<HooklineEvent>)
        .filter(({ specversion }) => specversion);
      expect(events.length).toBeGreaterThan(100);
      expect((await collect(deployment.api.events.list, events.length)).items).toEqual(events);
    });

    it('gives the answers that it gave then, and may add to them', async () => {
      for (const [route, answer] of Object.entries(answers)) {
        const response = await fetch(deployment.api.connection.url + route, {
          headers: { authorization: `Bearer ${TOKEN}` },
        });
        expect({ [route]: await response.json() }).toMatchObject({ [route]: answer });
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
      expect(await deployment.api.tasks.unblock('login/002-session')).toMatchObject({ status: 'todo' });
    });
  },
);
