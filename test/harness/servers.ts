import { chown, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import getPort from 'get-port';
import { Program } from './program.js';

/** A real server on a free loopback port, with its data in a temporary folder. */
export class Server {
  private program?: Program;

  constructor(
    readonly url: string,
    private readonly folder: string,
    private readonly launch: () => Promise<Program>,
    private readonly stopSignal: NodeJS.Signals,
  ) {}

  async start(): Promise<this> {
    this.program = await this.launch();
    return this;
  }

  signal(signal: NodeJS.Signals): void {
    this.program?.signal(signal);
  }

  async stop(): Promise<void> {
    await this.program?.stop(this.stopSignal);
  }

  /** Stops it and deletes its data. */
  async destroy(): Promise<void> {
    await this.stop();
    await rm(this.folder, { recursive: true, force: true });
  }
}

/** Below the range that the system hands out, so that no other socket takes the port while its server is down. */
export function freePort(): Promise<number> {
  const candidates = Array.from({ length: 50 }, () => 10_000 + Math.floor(Math.random() * 20_000));
  return getPort({ port: candidates, host: '127.0.0.1' });
}

export async function startNats(...flags: string[]): Promise<Server> {
  const [folder, port] = await Promise.all([mkdtemp(join(tmpdir(), 'hookline-nats-')), freePort()]);
  const launch = async () => {
    const program = new Program(
      'nats-server',
      ['nats-server', '-js', '-a', '127.0.0.1', '-p', `${port}`, '-sd', folder, ...flags],
      {},
    );
    await program.says(/Server is ready/);
    return program;
  };
  return new Server(`nats://127.0.0.1:${port}`, folder, launch, 'SIGKILL').start();
}

export async function startPostgres(...flags: string[]): Promise<Server> {
  const [folder, port] = await Promise.all([mkdtemp(join(tmpdir(), 'hookline-postgres-')), freePort()]);
  // PostgreSQL refuses to run as root.
  const idOfNobody = async (flag: string) => Number((await execa('id', [flag, 'nobody'])).stdout);
  const owner =
    process.getuid?.() === 0 ? { uid: await idOfNobody('-u'), gid: await idOfNobody('-g') } : undefined;
  if (owner) await chown(folder, owner.uid, owner.gid);
  const options = { ...owner, cwd: folder };
  await execa(
    'initdb',
    ['-D', folder, '-U', 'hookline', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync'],
    options,
  );

  const launch = async () => {
    const program = new Program(
      'postgres',
      ['postgres', '-D', folder, '-h', '127.0.0.1', '-p', `${port}`, '-k', '', ...flags],
      options,
    );
    await program.says(/ready to accept connections/);
    return program;
  };
  return new Server(`postgres://hookline@127.0.0.1:${port}/postgres`, folder, launch, 'SIGQUIT').start();
}

/** Starts the PostgreSQL and the NATS that suites share, and names them in the environment. Returns their end. */
export async function startSharedServers(): Promise<() => Promise<unknown>> {
  const [postgres, nats] = await Promise.all([startPostgres('-c', 'max_connections=400'), startNats()]);
  Object.assign(process.env, { SHARED_DATABASE_URL: postgres.url, SHARED_NATS_URL: nats.url });
  return () => Promise.all([postgres.destroy(), nats.destroy()]);
}

/** Three NATS servers that form one JetStream cluster, named n0, n1 and n2. They do not tell clients of each other. */
export async function startNatsCluster(): Promise<Server[]> {
  const routes = (await Promise.all([freePort(), freePort(), freePort()])).map(
    (port) => `nats://127.0.0.1:${port}`,
  );
  const common = ['--cluster_name', 'test', '--routes', routes.join(), '--no_advertise'];
  return Promise.all(
    routes.map((route, index) => startNats('-n', `n${index}`, '--cluster', route, ...common)),
  );
}
