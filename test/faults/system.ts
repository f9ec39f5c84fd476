import { Deployment } from '../harness/deployment.js';
import type { Mode } from '../harness/deployment.js';
import { TcpProxy } from '../harness/proxy.js';
import { startNats, startNatsCluster, startPostgres } from '../harness/servers.js';
import type { Server } from '../harness/servers.js';
import { until } from '../harness/until.js';

/** In a redundant system. A worker waits three seconds for a lost answer, so with a shorter lease nearly every fault would end every agent. */
export const LEASE_SECONDS = 5;
/** How long anything may take while faults keep coming. */
export const PATIENCE_MS = 180_000;

export const REMOTE_WORKERS = ['remote agent-spawner', 'remote git-worker'];

export interface Layout {
  mode: Mode;
  /** Three NATS nodes, a PostgreSQL that can be stopped, a second copy of the dispatcher and of the workers that can be frozen, and remote workers. */
  isRedundant?: boolean;
  /** For every Hookline process. */
  env?: NodeJS.ProcessEnv;
}

/** A deployment with its servers. Each connection between its parts passes through a proxy that can fail. */
export class System {
  readonly hookline: Deployment;
  readonly servers: Record<'nats' | 'postgres', Server[]> = { nats: [], postgres: [] };
  readonly proxies: Record<'nats' | 'postgres' | 'api', TcpProxy[]> = { nats: [], postgres: [], api: [] };
  /** The periods in which no dispatcher process existed, in epoch milliseconds. */
  readonly downtimes: [from: number, to: number][] = [];
  private readonly env: NodeJS.ProcessEnv;

  constructor(
    private readonly layout: Layout,
    files: Record<string, string>,
    private readonly hasTasks: boolean,
  ) {
    this.env = { HOOKLINE_LEASE_SECONDS: String(layout.isRedundant ? LEASE_SECONDS : 3), ...layout.env };
    this.hookline = new Deployment(layout.mode, {
      files,
      env: this.env,
      usesGit: hasTasks,
      without: hasTasks ? [] : ['agent-spawner'],
      // It starts no servers then, and `urls` gives it ours.
      sharesServers: true,
    });
  }

  /** `prepare` runs when the repository has its first commit. */
  async start(prepare: () => void): Promise<void> {
    const { hookline, layout } = this;
    await hookline.start(async () => {
      hookline.repo.commit('Start');
      prepare();
      if (layout.mode === 'distributed') await this.startServers();
    });
    const copies = [
      'hook-dispatcher',
      'command-worker',
      ...(this.hasTasks ? ['agent-spawner', ...REMOTE_WORKERS] : []),
    ];
    if (layout.isRedundant) await Promise.all(copies.map((service) => hookline.serve(service)));
  }

  /** Starts a service as a supervisor would: again, if another fault makes its start fail. */
  async restart(service: string): Promise<void> {
    await until(`${service} to start`, () => this.hookline.serve(service), PATIENCE_MS);
  }

  /** Throws if a process has ended that was ready and was not killed. */
  requireNoCrash(): void {
    for (const { service, program } of this.hookline.programs)
      if (program.exitCode !== null && program.stdout.includes('is ready at'))
        throw new Error(`${service} exited by itself:\n${program.stderr.slice(-2000)}`);
  }

  async destroy(): Promise<void> {
    await this.hookline.destroy();
    await Promise.all(Object.values(this.proxies).flatMap((some) => some.map((proxy) => proxy.close())));
    await Promise.all(Object.values(this.servers).flatMap((some) => some.map((server) => server.destroy())));
  }

  private async startServers(): Promise<void> {
    const { hookline, servers, proxies, env } = this;
    const { isRedundant } = this.layout;
    [servers.nats, servers.postgres] = await Promise.all([
      isRedundant ? startNatsCluster() : Promise.all([startNats()]),
      Promise.all(isRedundant ? [startPostgres()] : []),
    ]);
    const inFrontOf = (some: { url: string }[]) =>
      Promise.all(some.map(({ url }) => TcpProxy.inFrontOf(url)));
    const urlOf = (some: TcpProxy[]) => some.map(({ url }) => url).join();
    proxies.nats = await inFrontOf(servers.nats);
    proxies.postgres = await inFrontOf(
      isRedundant ? servers.postgres : [{ url: String(process.env.SHARED_DATABASE_URL) }],
    );
    proxies.api = await inFrontOf([hookline.api.connection]);
    Object.assign(hookline.urls, { nats: urlOf(proxies.nats), postgres: urlOf(proxies.postgres) });
    env.HOOKLINE_URL = urlOf(proxies.api).replace(/\/$/, '');
    env.HOOKLINE_NATS_REPLICAS = String(servers.nats.length);
  }
}
