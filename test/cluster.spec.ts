import { expect, it } from '@jest/globals';
import { connect } from 'nats';
import pg from 'pg';
import type { HooklineEvent } from '#contracts';
import { collect } from '#sdk';
import { TOKEN } from './harness/deployment.js';
import { inEachMode } from './harness/in-each-mode.js';
import { isRunning, waitFor } from './harness/processes.js';
import { until } from './harness/until.js';

const run = `echo $PPID $$ >> {{log}}; ${waitFor('{{gate}}')}`;
const HOOKS = `
hooks:
  - { trigger: job:plain, actions: [{ type: command, command: "${run}" }] }
  - { trigger: job:retried, actions: [{ type: command, command: "${run}; echo $PPID", retry: { attempts: 2, backoff: 0 } }] }
  - { trigger: job:long, actions: [{ type: command, command: "echo ran >> long; sleep 12" }] }
  - { trigger: task:created, actions: [{ type: spawn_agent, role: idle }, { type: post_message, target: idle, content: hello }] }
`;
const options = {
  files: { '.hookline/hooks.yaml': HOOKS },
  env: { HOOKLINE_LEASE_SECONDS: '4', HOOKLINE_METRICS_TOKEN: 'for-prometheus' },
  flags: ['--concurrency', '5'],
  without: ['command-worker'],
};

inEachMode(
  options,
  (hookline) => {
    const { repo } = hookline;
    const emit = (type: string, log: string, gate = '.') => hookline.api.emit({ type, data: { log, gate } });
    const emitMany = (count: number, log: string, gate?: string) =>
      Promise.all(Array.from({ length: count }, () => emit('job:plain', log, gate)));
    const runsIn = (log: string) =>
      repo.lines(log).map((line) => line.split(' ') as [worker: string, shell: string]);
    const workerOf = (pid: string | undefined) =>
      hookline.programs.find(({ program }) => String(program.pid) === pid)?.program;
    const statusOf = async ({ id }: { id: string }) =>
      (await hookline.api.events.progress(id)).items[0]?.status;

    it('holds a hundred events while no worker runs, says so, and runs each once even if NATS loses its data meanwhile', async () => {
      const events = await emitMany(100, 'backlog');
      const advice = 'no worker serves the command queue; start one with "hookline serve command-worker"';
      await until('the advice', async () => (await hookline.problems()).includes(`100 waiting: ${advice}`));
      expect((await hookline.executions())[0]).toMatchObject({ status: 'queued', waiting: advice });

      await hookline.servers.nats.destroy();
      events.push(await emit('job:plain', 'backlog'));
      await hookline.servers.nats.start();
      await Promise.all([hookline.serve('command-worker'), hookline.serve('command-worker')]);
      await hookline.idle();
      expect((await hookline.settled(...events)).map(({ status }) => status)).toEqual(
        Array(101).fill('succeeded'),
      );
      expect(repo.lines('backlog')).toHaveLength(101);
    });

    it('serves metrics on every service, to those who have a token', async () => {
      const scrape = (service: string, token: string) =>
        fetch(`${/http\S+/.exec(hookline.running(service).stdout)?.[0]}/metrics`, {
          headers: { authorization: `Bearer ${token}` },
        });
      const expected = {
        orchestrator:
          /^hookline_http_request_seconds_count\{method="POST",route="\/v1\/events",status="20\d"\} 101$/m,
        'hook-dispatcher':
          /start_delay_seconds_count 101\n.*executions_total\{status="succeeded"\} 101\n.*queue_waiting\{queue="command"\} 0\n.*queue_workers\{queue="command"\} 2\n/s,
        'event-store': /^hookline_reader_lag\{reader="dispatcher"\} 0$/m,
        'command-worker': /^hookline_attempt_seconds_count\{type="command",status="succeeded"\} [1-9]/m,
        messenger: /^process_resident_memory_bytes [1-9]/m,
      };
      for (const [service, metric] of Object.entries(expected)) {
        expect(await (await scrape(service, 'for-prometheus')).text()).toMatch(metric);
        expect((await scrape(service, TOKEN)).status).toBe(200);
        expect((await scrape(service, 'a-guess')).status).toBe(401);
      }
    });

    it('publishes events where a plain NATS client finds them', async () => {
      const nats = await connect({ servers: hookline.servers.nats.url });
      const subscription = nats.subscribe('hookline.events.task.created', { max: 1 });
      await nats.flush();
      await hookline.api.tasks.add({ id: 'heard', chainId: 'C' });
      const heard: HooklineEvent[] = [];
      for await (const message of subscription) heard.push(message.json());
      await nats.close();
      expect(heard).toMatchObject([{ specversion: '1.0', type: 'task:created', data: { taskId: 'heard' } }]);
    });

    it('shares ten slow actions between two workers, with none waiting or repeated', async () => {
      const events = await emitMany(10, 'shared', 'release');
      await until('all ten to run at once', () => repo.lines('shared').length === 10);
      const metrics = await fetch(`${hookline.api.connection.url}/metrics`, {
        headers: { authorization: 'Bearer for-prometheus' },
      });
      expect(await metrics.text()).toContain('hookline_queue_demand{queue="command"} 10\n');
      repo.write('release', '');
      await hookline.settled(...events);
      const workers = runsIn('shared').map(([worker]) => worker);
      expect([...new Set(workers)].map((worker) => workers.filter((each) => each === worker).length)).toEqual(
        [5, 5],
      );
    });

    it('runs once an action that lasts three leases @slow', async () => {
      expect(await hookline.fire('job:long')).toMatchObject({
        status: 'succeeded',
        actions: [{ attempts: 1 }],
      });
      expect(repo.lines('long')).toEqual(['ran']);
    });

    it("stops a frozen worker's process, and ignores its result, once a newer attempt is claimed", async () => {
      const event = await emit('job:retried', 'superseded', 'thaw');
      const [frozen, staleShell] = await until('the first attempt', () => runsIn('superseded')[0]);
      workerOf(frozen)?.signal('SIGSTOP');
      const [successor] = await until('the second attempt', () => runsIn('superseded')[1]);
      workerOf(frozen)?.signal('SIGCONT');
      await until('the stale process to be killed', () => !isRunning(staleShell));

      repo.write('thaw', '');
      expect(await hookline.settled(event)).toMatchObject([
        { status: 'succeeded', actions: [{ attempts: 2, output: { stdout: successor } }] },
      ]);
    });

    it('lets the late result of a frozen worker settle an attempt that nobody took over @slow', async () => {
      const event = await emit('job:plain', 'late', 'finish');
      const [frozen] = await until('the attempt', () => runsIn('late')[0]);
      workerOf(frozen)?.signal('SIGSTOP');
      await until('the lease to lapse', async () => (await statusOf(event)) === 'interrupted');
      workerOf(frozen)?.signal('SIGCONT');
      repo.write('finish', '');
      await until('the late result', async () => (await statusOf(event)) !== 'interrupted');
      expect(await hookline.settled(event)).toMatchObject([{ status: 'succeeded' }]);
      expect(repo.lines('late')).toHaveLength(1);
    });

    it('hands over from a frozen dispatcher to a standby, and the old one does no harm when it wakes @slow', async () => {
      const active = hookline.running('hook-dispatcher');
      await hookline.serve('hook-dispatcher');
      const running = await emit('job:plain', 'handover', 'handed');
      await until('the action', () => repo.has('handover'));
      active.signal('SIGSTOP');
      const events = await emitMany(10, 'handover');
      await until('the standby to run them', () => repo.lines('handover').length === 11);
      active.signal('SIGCONT');
      events.push(...(await emitMany(10, 'handover')));
      await active.says(/standing by/);

      repo.write('handed', '');
      expect((await hookline.settled(running, ...events)).map(({ status }) => status)).toEqual(
        Array(21).fill('succeeded'),
      );
      expect(repo.lines('handover')).toHaveLength(21);
    });

    it('answers 503 while PostgreSQL is down, and records a result that came meanwhile', async () => {
      const event = await emit('job:plain', 'outage', 'down');
      await until('the action', () => repo.has('outage'));
      await hookline.servers.postgres.stop();
      repo.write('down', '');
      await expect(emit('job:plain', 'outage')).rejects.toMatchObject({
        code: 'unavailable',
        details: { status: 503 },
      });
      expect((await fetch(`${hookline.api.connection.url}/readyz`)).status).toBe(503);
      await hookline.servers.postgres.start();
      expect(await hookline.settled(event)).toMatchObject([{ status: 'succeeded' }]);
      expect(repo.lines('outage')).toHaveLength(1);
    });

    it('answers 503 rather than a stale list, and makes the same read models again from the events', async () => {
      const { api } = hookline;
      const lists = [
        api.executions.list,
        api.tasks.list,
        api.chains.list,
        api.sessions.list,
        api.hooks.list,
        api.messages.list.bind(undefined, 'idle'),
      ];
      const everything = () => Promise.all(lists.map(async (list) => (await collect<unknown>(list)).items));
      const [before, { position }] = [await everything(), await api.status()];
      expect(before.map((items) => items.length)).not.toContain(0);

      await hookline.running('event-store').stop();
      const database = new pg.Client(hookline.servers.postgres.url);
      await database.connect();
      await database.query(`set search_path to hookline; truncate executions, tasks, chains, workflows, sessions, messages, hooks;
                            update consumers set position = 0 where name = 'projector'`);
      await database.end();
      await expect(api.tasks.list()).rejects.toThrow('hookline serve event-store');

      await hookline.serve('event-store');
      expect(await until('the read models', everything)).toEqual(before);
      expect(await api.status()).toMatchObject({ position });
    });
  },
  ['distributed'],
);
