import { randomBytes } from 'node:crypto';
import { cpSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import pg from 'pg';
import type { AttentionItem } from '#attention/api';
import { isUnfinished } from '#contracts';
import type { JsonObject, TaskStatus } from '#contracts';
import type { Execution, Receipt } from '#engine/api';
import { collect, Hookline } from '#sdk';
import { cached } from './cache.js';
import type { Program } from './program.js';
import { Repository } from './repository.js';
import { freePort, startNats, startPostgres } from './servers.js';
import type { Server } from './servers.js';
import { until } from './until.js';

export const MODES = ['embedded', 'distributed'] as const;
export type Mode = (typeof MODES)[number];

const WITH_STORE = ['orchestrator', 'event-store', 'hook-dispatcher', 'watcher'];
const WORKERS = ['command-worker', 'agent-spawner', 'messenger'];
export const TOKEN = 'admin-token-of-the-tests';

export interface Options {
  files?: Record<string, string>;
  /** For every server process. */
  env?: NodeJS.ProcessEnv;
  flags?: string[];
  /** Services that are not started. */
  without?: string[];
  /** The git-worker is started only for the tests that need it. */
  usesGit?: boolean;
  /** Runs a task's code in the real sandbox, as it runs for users. */
  sandboxed?: boolean;
  /** Uses a namespace on the test run's PostgreSQL and NATS, and so has no `servers` to stop or to query. */
  sharesServers?: boolean;
}

/** `before` is the program that gives a remote worker a machine of its own, with its arguments. */
export type Machine = { env?: NodeJS.ProcessEnv; before?: string[] };

/** Hookline as its users run it: the built CLI in a repository, as one process or one for each service. */
export class Deployment {
  readonly repo = new Repository();
  readonly programs: { service: string; program: Program }[] = [];
  /** Where services reach NATS and PostgreSQL, if a test has put its own servers or proxies in their place. */
  readonly urls: { nats?: string; postgres?: string } = {};
  api!: Hookline;
  private port = 0;
  private workerToken?: Promise<string>;
  private ownServers?: { postgres: Server; nats: Server };

  /** Starts nothing, so that a test can make one before `beforeAll` runs. */
  constructor(
    readonly mode: Mode,
    private readonly options: Options = {},
  ) {
    this.repo.env.HOOKLINE_TOKEN = TOKEN;
    if (options.sandboxed) delete this.repo.env.HOOKLINE_SANDBOX;
  }

  get servers(): { postgres: Server; nats: Server } {
    if (this.ownServers) return this.ownServers;
    throw new Error(
      'this deployment has no servers of its own; make it distributed, with sharesServers: false',
    );
  }

  /** `prepare` runs when the repository and the servers are there, before any of Hookline's own processes. */
  async start(prepare?: () => unknown): Promise<this> {
    this.repo.create({ '.hookline/config.yaml': '', ...this.options.files });
    this.port = await freePort();
    this.api = new Hookline({ url: `http://127.0.0.1:${this.port}`, token: TOKEN });
    if (this.mode === 'embedded') {
      cpSync(emptyCluster(), join(this.repo.dataDir, 'pglite'), { recursive: true });
      await prepare?.();
      await this.serve('up');
      return this;
    }
    if (this.options.sharesServers) {
      this.repo.env.HOOKLINE_NAMESPACE = `test_${randomBytes(8).toString('hex')}`;
      // NATS reserves each stream's full size on the disk.
      this.repo.env.HOOKLINE_NATS_MAX_BYTES = '64MB';
    } else {
      const [postgres, nats] = await Promise.all([startPostgres(), startNats()]);
      this.ownServers = { postgres, nats };
    }
    await prepare?.();
    const services = [...WITH_STORE, ...WORKERS, ...(this.options.usesGit ? ['git-worker'] : [])].filter(
      (service) => !this.options.without?.includes(service),
    );
    await Promise.all(services.map((service) => this.serve(service)));
    return this;
  }

  /** Starts one more process, and waits until it is ready. A worker is not given the database. */
  async serve(service: string, flags = this.options.flags ?? []): Promise<Program> {
    if (service.startsWith('remote ')) return this.serveRemote(service.slice('remote '.length), flags);
    const databaseUrl =
      this.urls.postgres ?? this.ownServers?.postgres.url ?? process.env.SHARED_DATABASE_URL;
    const urls = service !== 'up' && {
      HOOKLINE_NATS_URL: this.natsUrl,
      HOOKLINE_DATABASE_URL: WITH_STORE.includes(service) ? databaseUrl : undefined,
    };
    const port = service === 'up' || service === 'orchestrator' ? ['--port', `${this.port}`] : [];
    const command = service === 'up' ? ['up'] : ['serve', service];
    const program = this.repo.launch([...command, '--trust', ...port, ...flags], {
      ...urls,
      // A preloaded module can patch only modules that are loaded from their own files.
      ...(this.options.env?.NODE_OPTIONS?.includes('--import') && { HOOKLINE_UNBUNDLED: '1' }),
      ...this.options.env,
    });
    this.programs.push({ service, program });
    await program.says(/is ready at/);
    return program;
  }

  get natsUrl(): string {
    return this.urls.nats ?? this.ownServers?.nats.url ?? String(process.env.SHARED_NATS_URL);
  }

  /** The folder of a remote worker. The name is its service's, with anything after a space. */
  folderOf(remote: string): string {
    return join(this.repo.scratch, remote.replaceAll(' ', '-'));
  }

  /** `serve SERVICE --remote`. Its entry in `programs` is named `remote NAME`, by which `serve` starts it again. */
  async serveRemote(
    name: string,
    flags: string[],
    { env = {}, before = [] }: Machine = {},
  ): Promise<Program> {
    this.workerToken ??= this.api.tokens.create({ name: 'workers', can: 'work' }).then(({ token }) => token);
    const [service = '', cwd] = [name.split(' ')[0], this.folderOf(name)];
    mkdirSync(cwd, { recursive: true });
    const settings = {
      ...{ HOOKLINE_URL: this.api.connection.url, HOOKLINE_NATS_URL: this.natsUrl },
      ...{ ...this.options.env, HOOKLINE_TOKEN: await this.workerToken, ...env },
    };
    const program = this.repo.launch(['serve', service, '--remote', ...flags], settings, { cwd, before });
    this.programs.push({ service: `remote ${name}`, program });
    await program.says(/is ready at/);
    return program;
  }

  /** The processes that run a service, oldest first. */
  live(service: string): Program[] {
    return this.programs.flatMap((each) =>
      [service, 'up'].includes(each.service) && !each.program.hasExited ? each.program : [],
    );
  }

  running(service: string): Program {
    const [oldest] = this.live(service);
    if (!oldest) throw new Error(`${service} is not running`);
    return oldest;
  }

  /** Kills the process that runs a service, and starts another. */
  async crash(service: string): Promise<void> {
    await this.running(service).stop('SIGKILL');
    await this.serve(this.mode === 'embedded' ? 'up' : service);
  }

  /** Stops every process, and returns the function that starts each again. */
  async stopAll(signal?: NodeJS.Signals): Promise<() => Promise<unknown>> {
    const live = this.programs.filter(({ program }) => !program.hasExited);
    await Promise.all(live.map(({ program }) => program.stop(signal)));
    return () => Promise.all(live.map(({ service }) => this.serve(service)));
  }

  /** Runs SQL on the store while every process is stopped. */
  async withStoreAlone(sql: string): Promise<void> {
    const startAll = await this.stopAll();
    if (this.mode === 'embedded') {
      inPglite(join(this.repo.dataDir, 'pglite'), sql);
    } else {
      const client = await new pg.Client(this.servers.postgres.url).connect();
      await client.query(sql).finally(() => client.end());
    }
    await startAll();
  }

  /** Kills every process, and starts each again. `meanwhile` runs while all are down. */
  async crashAll(meanwhile?: () => void): Promise<void> {
    const startAll = await this.stopAll('SIGKILL');
    meanwhile?.();
    await startAll();
  }

  get logs(): string {
    return this.programs.map(({ program }) => program.stderr).join('');
  }

  /** Writes a definition file, and waits until the edit is in force. */
  async define(path: string, content: string): Promise<void> {
    const latest = async () =>
      (await this.api.events.list({ type: 'hook:*', order: 'desc', limit: 1 })).items[0]?.id;
    const before = await latest();
    this.repo.write(`.hookline/${path}`, content);
    await until(`${path} to be loaded`, async () => (await latest()) !== before);
  }

  /** The executions of some events, once all have ended. */
  settled(...events: Pick<Receipt, 'id'>[]): Promise<Execution[]> {
    return until('the hooks to end', async () => {
      const progress = await Promise.all(events.map(({ id }) => this.api.events.progress(id)));
      const executions = progress.flatMap(({ items }) => items);
      return (
        progress.every(({ dispatched }) => dispatched) &&
        !executions.some(({ status }) => isUnfinished(status)) &&
        executions
      );
    });
  }

  /** Emits an event that one hook answers, and returns that execution once it has ended. */
  async fire(type: string, data?: JsonObject, subject?: string): Promise<Execution> {
    const [execution, ...others] = await this.settled(await this.api.emit({ type, data, subject }));
    if (!execution || others.length > 0)
      throw new Error(`${type} did not run exactly one hook\n${this.logs}`);
    return execution;
  }

  taskReaches(id: string, status: TaskStatus) {
    return until(`${id} to be ${status}`, async () => {
      const found = await this.api.tasks.get(id);
      if (found.status !== status) throw new Error(`it is ${found.status}: ${found.waitingFor?.text}`);
      return found;
    });
  }

  async executions(hook?: string): Promise<Execution[]> {
    return (await collect((page) => this.api.executions.list({ ...page, hook }))).items;
  }

  /** Waits for the attention item whose text has this in it. */
  needsYou(text: string | RegExp): Promise<AttentionItem> {
    return until(`the attention list to say ${text}`, async () =>
      (await this.api.attention.list()).items.find((item) =>
        typeof text === 'string' ? item.text.includes(text) : text.test(item.text),
      ),
    );
  }

  /** What `status` says is wrong with the services and the definition files. */
  async problems(): Promise<string[]> {
    const { needsYou } = await this.api.status();
    return needsYou.flatMap(({ kind, text }) => (kind === 'service' || kind === 'definition' ? text : []));
  }

  /** The position of the latest event, apart from changes to the attention list, which are recorded some time after their cause. */
  async lastPosition(): Promise<number | undefined> {
    const { items } = await this.api.events.list({ order: 'desc', limit: 100 });
    return items.find(({ type }) => !type.startsWith('attention:'))?.position;
  }

  /** Waits until nothing is running and nothing more is about to. */
  async idle(patienceMs?: number): Promise<void> {
    await until(
      'all work to end',
      async () => {
        const [last] = (await this.api.events.list({ order: 'desc', limit: 1 })).items;
        if (!last || !(await this.api.events.progress(last.id)).dispatched) return false;
        const { queues, position } = await this.api.status();
        return (
          position === last.position &&
          queues.length > 0 &&
          queues.every(({ running, waiting }) => running + waiting === 0)
        );
      },
      patienceMs,
    );
  }

  async destroy(): Promise<void> {
    await Promise.all(this.programs.map(({ program }) => program.stop('SIGKILL')));
    await Promise.all([this.ownServers?.postgres.destroy(), this.ownServers?.nats.destroy()]);
    this.repo.destroy();
  }
}

/** What PGlite's `initdb` leaves, which takes longer than the rest of a start. The CLI's tests start from nothing. */
export function emptyCluster(): string {
  return cached('pglite', (scratch) => {
    inPglite(join(scratch, 'pglite'), 'select');
    return 'pglite';
  });
}

function inPglite(folder: string, sql: string): void {
  const script = `
    const database = await (await import('@electric-sql/pglite')).PGlite.create(process.argv[1]);
    await database.exec(process.argv[2]);
    await database.close();`;
  execaSync(process.execPath, ['--input-type=module', '--eval', script, folder, sql]);
}
