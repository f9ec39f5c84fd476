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

/** The URLs with which node-postgres does what psql does with `url`. Each is tried if the server refuses the one before. */
export function urlsToTry(url: string, env: NodeJS.ProcessEnv = process.env): string[] {
  const [, address = '', query = ''] = /^([^?]*)\??(.*)$/s.exec(url) ?? [];
  const given = new URLSearchParams(query);
  const usualRoot = join(env.HOME ?? homedir(), '.postgresql/root.crt');
  const root = given.get('sslrootcert') || env.PGSSLROOTCERT || (existsSync(usualRoot) ? usualRoot : '');
  const asked = given.get('sslmode') ?? (given.has('ssl') ? undefined : env.PGSSLMODE);
  // These two forms are node-postgres's own, and keep their meaning.
  if (asked === 'no-verify' || (asked === undefined && given.has('ssl'))) return [url];

  const mode = asked ?? (root === 'system' ? 'verify-full' : 'prefer');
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

function invalid(cause: string): HooklineError {
  return new HooklineError('invalid-request', `HOOKLINE_DATABASE_URL: ${cause}`);
}
