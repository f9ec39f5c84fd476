import { chmodSync, chownSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { execa, execaSync } from 'execa';
import { Database, isOutage } from '#engine/store';
import { TcpProxy } from './harness/proxy.js';
import { startPostgres } from './harness/servers.js';
import type { Server } from './harness/servers.js';

const folder = mkdtempSync(join(tmpdir(), 'hookline-tls-'));
const file = (name: string) => join(folder, name);
const IS_ENCRYPTED = 'select ssl::text from pg_stat_ssl where pid = pg_backend_pid()';
const open = (url: string, silenceMs?: number) =>
  Database.open({ url, silenceMs }, 'managed', () => undefined);
let postgres: Server;

function makeCertificate(name: string, ...flags: string[]): void {
  const key = [
    '-newkey',
    'ec',
    '-pkeyopt',
    'ec_paramgen_curve:prime256v1',
    '-nodes',
    '-keyout',
    file(`${name}.key`),
  ];
  execaSync('openssl', [
    'req',
    '-x509',
    ...key,
    '-subj',
    `/CN=${name}`,
    '-out',
    file(`${name}.crt`),
    ...flags,
  ]);
}

beforeAll(async () => {
  makeCertificate('ca');
  makeCertificate('other');
  makeCertificate(
    'server',
    '-CA',
    file('ca.crt'),
    '-CAkey',
    file('ca.key'),
    '-addext',
    'subjectAltName=IP:127.0.0.1,IP:0.0.0.0',
  );
  // The database `postgres` takes either kind of connection, and `template1` only TLS.
  writeFileSync(
    file('hba'),
    'host postgres all 127.0.0.1/32 trust\nhostssl template1 all 127.0.0.1/32 trust\n',
  );
  chmodSync(folder, 0o755);
  if (process.getuid?.() === 0)
    chownSync(file('server.key'), Number(execaSync('id', ['-u', 'nobody']).stdout), 0);
  const settings = [
    'ssl=on',
    `ssl_cert_file=${file('server.crt')}`,
    `ssl_key_file=${file('server.key')}`,
    `hba_file=${file('hba')}`,
  ];
  postgres = await startPostgres(...settings.flatMap((setting) => ['-c', setting]));
});
afterAll(async () => {
  await postgres.destroy();
  rmSync(folder, { recursive: true });
});

describe('a server whose certificate is from a private CA', () => {
  it.each([
    ['127.0.0.1/postgres', 'true'],
    ['127.0.0.1/postgres?sslmode=disable', 'false'],
    ['127.0.0.1/postgres?sslmode=allow', 'false'],
    ['127.0.0.1/template1?sslmode=allow', 'true'],
    ['127.0.0.1/template1?sslmode=disable', 'refused'],
    ['127.0.0.1/postgres?sslmode=prefer&sslrootcert=other.crt', 'false'],
    ['127.0.0.1/postgres?sslmode=require', 'true'],
    ['localhost/postgres?sslmode=require&sslrootcert=ca.crt', 'true'],
    ['127.0.0.1/postgres?sslmode=require&sslrootcert=other.crt', 'refused'],
    ['127.0.0.1/postgres?sslmode=verify-ca', 'refused'],
    ['localhost/postgres?sslmode=verify-ca&sslrootcert=ca.crt', 'true'],
    ['127.0.0.1/postgres?sslmode=verify-ca&sslrootcert=other.crt', 'refused'],
    ['127.0.0.1/postgres?sslmode=verify-full', 'refused'],
    ['127.0.0.1/postgres?sslmode=verify-full&sslrootcert=ca.crt', 'true'],
    ['localhost/postgres?sslmode=verify-full&sslrootcert=ca.crt', 'refused'],
    ['127.0.0.1/postgres?sslmode=verify-full&sslrootcert=missing.crt', 'refused'],
    ['127.0.0.1/postgres?sslmode=required', 'refused'],
  ])('%s means what it means to psql (encrypted: %s)', async (written, expected) => {
    const url = `postgres://hookline@${written}`
      .replace(/@[^/]+/, `$&:${new URL(postgres.url).port}`)
      .replace(/\w+\.crt/, file);
    const psql = await execa('psql', ['-XAt', '-c', IS_ENCRYPTED, url], { reject: false });
    const database = await open(url).catch(() => undefined);
    const [row] = (await database?.rows<{ ssl: string }>(IS_ENCRYPTED)) ?? [];
    await database?.close();
    expect({ psql: psql.stdout || 'refused', hookline: row?.ssl ?? 'refused' }).toEqual({
      psql: expected,
      hookline: expected,
    });
  });
});

// A connection to 0.0.0.0 reaches the test's own server, by an address that is not a loopback one.
describe('a server on another host', () => {
  const at = (rest: string) => `postgres://hookline@${rest.replace('PORT', new URL(postgres.url).port)}`;

  it.each(['0.0.0.0:PORT/postgres', 'localhost:PORT/postgres?host=0.0.0.0', '0.0.0.0:PORT/postgres?ssl='])(
    'is refused at %s, with what to add, if its certificate cannot be verified',
    async (rest) => {
      await expect(open(at(rest))).rejects.toThrow(/certificate.*sslrootcert=.*sslmode=disable/);
    },
  );

  it('is refused if it has no TLS', async () => {
    const url = Object.assign(new URL(process.env.SHARED_DATABASE_URL ?? ''), { hostname: '0.0.0.0' });
    await expect(open(url.href)).rejects.toThrow(/does not support SSL.*sslmode=disable/);
  });

  it.each([
    [`sslrootcert=${file('ca.crt')}`, 'true'],
    ['sslmode=disable', 'false'],
  ])('is taken with %s', async (option, ssl) => {
    const database = await open(at(`0.0.0.0:PORT/postgres?${option}`));
    expect(await database.rows(IS_ENCRYPTED).finally(() => database.close())).toEqual([{ ssl }]);
  });
});

describe.each(['require', 'disable'])('a network that drops packets in silence, with sslmode=%s', (mode) => {
  let proxy: TcpProxy;
  let database: Database;
  beforeAll(async () => {
    proxy = await TcpProxy.inFrontOf(postgres.url);
    database = await open(`${proxy.url}?sslmode=${mode}`, 1000);
  });
  afterAll(() => proxy.close());
  const failure = () =>
    database.rows('select 1').then(
      () => undefined,
      (error: unknown) => error,
    );

  it('lets a slow query take longer than the timeout', async () => {
    expect(await database.rows('select 1 as one from pg_sleep(2.2)')).toEqual([{ one: 1 }]);
  });

  it('fails a query as an outage while the server is out of reach', async () => {
    proxy.silence();
    const error = await failure();
    expect(String(error)).toContain('PostgreSQL has not answered for 1 s');
    expect(isOutage(error)).toBe(true);
    proxy.restore();
    expect(await failure()).toBeUndefined();
  });

  it('fails a query on a lost connection, although new ones work', async () => {
    proxy.silence();
    proxy.restore();
    expect(String(await failure())).toContain('PostgreSQL has not answered');
    expect(await failure()).toBeUndefined();
    proxy.silence();
    await database.close();
  });
});
