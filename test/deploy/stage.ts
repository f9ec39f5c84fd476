import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import pg from 'pg';
import { Hookline } from '#sdk';
import { childPath, PACKAGE_DIR } from '#workspace';
import { Program } from '../harness/program.js';
import { Repository } from '../harness/repository.js';
import { startPostgres } from '../harness/servers.js';
import type { Server } from '../harness/servers.js';
import { until } from '../harness/until.js';
import { SECRETS } from './containers.js';
import type { Container } from './containers.js';

/**
 * Runs containers' commands as local processes. Each gets a loopback address of its own, which needs Linux, so its
 * ports stay as written. Only addresses and mounted paths are changed, and PostgreSQL is the tests' own.
 */
export class Stage {
  readonly repo = new Repository();
  readonly programs: Program[] = [];
  private readonly network = `127.${1 + Math.floor(Math.random() * 250)}.${Math.floor(Math.random() * 250)}`;
  private containers: Container[] = [];
  private postgres?: Server;

  async start(containers: Container[], files: Record<string, string>): Promise<void> {
    this.containers = containers;
    this.repo.create(files).commit('Start');
    this.repo.write('changed', '');
    this.postgres = await startPostgres();
    const database = new pg.Client(this.postgres.url);
    await database.connect();
    await database.query('create database hookline');
    await database.end();
    const isBus = ({ name }: Container) => name === 'nats';
    await Promise.all(containers.filter(isBus).map((each) => this.run(each)));
    const isRemote = ({ argv }: Container) => argv.includes('--remote');
    await Promise.all(
      containers.filter((each) => !isBus(each) && !isRemote(each)).map((each) => this.run(each)),
    );

    const api = new Hookline({
      url: `http://${this.addressOf('orchestrator')}:7433`,
      token: SECRETS.HOOKLINE_TOKEN,
    });
    const { token } = await api.tokens.create({ name: 'workers', can: 'work' });
    for (const { env } of containers.filter(isRemote))
      if (env.HOOKLINE_TOKEN === SECRETS.HOOKLINE_WORKER_TOKEN) env.HOOKLINE_TOKEN = token;
    await Promise.all(containers.filter(isRemote).map((each) => this.run(each)));
  }

  addressOf(name: string): string {
    return this.address(this.containers.findIndex((container) => container.name === name));
  }

  async destroy(): Promise<void> {
    await Promise.all(this.programs.map((program) => program.stop('SIGKILL')));
    await this.postgres?.destroy();
    this.repo.destroy();
  }

  private address(index: number): string {
    return `${this.network}.${index + 1}`;
  }

  private async run(container: Container): Promise<void> {
    const { name, argv, env, probe, hasWorkspace } = container;
    const address = this.address(this.containers.indexOf(container));
    const home = join(this.repo.scratch, address);
    mkdirSync(join(home, 'empty'), { recursive: true });
    const here = (text: string) =>
      text
        .replace(/0\.0\.0\.0|127\.0\.0\.1/, address)
        .replace(/^\/etc\/nats\/.*/, join(PACKAGE_DIR, 'deploy/nats.conf'))
        .replace(/^\/data$/, home)
        .replace(/(?<=@|\/\/)([a-z]+):(\d+)(?=\/|$)/, (_, host: string, port: string) =>
          host === 'postgres'
            ? new URL(this.postgres?.url ?? '').host
            : `${this.address(this.containers.findIndex((each) => each.host === host))}:${port}`,
        );
    const variables = Object.fromEntries(Object.entries(env).map(([key, value]) => [key, here(value)]));
    const options = {
      cwd: hasWorkspace ? this.repo.root : join(home, 'empty'),
      env: { ...variables, HOME: home, PATH: childPath() },
    };
    const program = new Program(name, argv.map(here), options);
    this.programs.push(program);
    await program.says(/is ready/);
    const [file = '', ...args] = probe.map(here);
    await until(`${name}'s probe`, () => execa(file, args, { env: options.env, extendEnv: false }));
  }
}
