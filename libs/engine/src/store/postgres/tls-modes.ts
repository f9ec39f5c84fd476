import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { HooklineError } from '#contracts';

/** For each `sslmode` of psql, the modes of node-postgres to try, in order. `no-verify` is node-postgres's own. */
const ATTEMPTS = new Map([
  ['disable', ['disable']],
  ['allow', ['disable', 'require']],
  ['prefer', ['require', 'disable']],
  ['require', ['require']],
  ['verify-ca', ['verify-ca']],
  ['verify-full', ['verify-full']],
]);

/** A loopback address or name, or the folder of a socket. */
const THIS_MACHINE = /^(localhost|127(\.\d{1,3}){3}|\[?::1\]?|(\/|%2F).*)$/i;

/**
 * The URLs with which node-postgres does what psql does with `url`. Each is tried if the server refuses the one before.
 * Unlike psql, it verifies a server on another machine unless `sslmode` says otherwise.
 */
export function urlsToTry(url: string, env: NodeJS.ProcessEnv = process.env): string[] {
  const [, address = '', query = ''] = /^([^?]*)\??(.*)$/s.exec(url) ?? [];
  const given = new URLSearchParams(query);
  const usualRoot = join(env.HOME ?? homedir(), '.postgresql/root.crt');
  const root = given.get('sslrootcert') || env.PGSSLROOTCERT || (existsSync(usualRoot) ? usualRoot : '');
  const asked = given.get('sslmode') ?? (given.get('ssl') ? undefined : env.PGSSLMODE || undefined);
  // `no-verify` and `ssl=` are node-postgres's own forms, and keep their meaning.
  if (asked === 'no-verify' || (asked === undefined && given.get('ssl'))) return [url];

  const [, inAddress] = /\/\/(?:[^/]*@)?(\[.*\]|[^:/]*)/.exec(address) ?? [];
  const host = given.getAll('host').at(-1) || inAddress || env.PGHOST || 'localhost';
  const mode = asked ?? (root === 'system' || !THIS_MACHINE.test(host) ? 'verify-full' : 'prefer');
  const attempts = ATTEMPTS.get(mode);
  if (!attempts) throw invalid(`sslmode is "${mode}", and must be one of ${[...ATTEMPTS.keys()].join(', ')}`);
  if (root === 'system' && mode !== 'verify-full')
    throw invalid('sslrootcert=system needs sslmode=verify-full');
  if (root === '' && mode === 'verify-ca')
    throw invalid("sslmode=verify-ca needs sslrootcert, the file of the server's CA");

  return attempts.map((sslmode) => {
    const options = new URLSearchParams({
      ...Object.fromEntries(given),
      uselibpqcompat: 'true',
      sslmode,
      sslrootcert: root,
    });
    if (sslmode === 'disable' || root === 'system' || root === '') options.delete('sslrootcert');
    return `${address}?${options.toString().replaceAll('%2F', '/')}`;
  });
}

export function tlsAdvice(failure: string): string[] {
  const inClear = 'on a network that you trust, add sslmode=disable to the URL to use no TLS';
  if (failure.includes('does not support SSL')) return [`turn TLS on there, or, ${inClear}`];
  if (!/verify|self.signed|issuer|altnames/i.test(failure)) return [];
  return [
    `use the host name on its certificate, and add sslrootcert=FILE with the CA that signed it; or, ${inClear}`,
  ];
}

function invalid(cause: string): HooklineError {
  return new HooklineError('invalid-request', `HOOKLINE_DATABASE_URL: ${cause}`);
}
