import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseJsonObject } from '#contracts';
import { findProgram, freePort, LOOPBACK, newPassword } from './local-server.js';
import type { LocalServer } from './local-server.js';

type Settings = { port: number; authorization: { password: string } };

export async function localNats(folder: string): Promise<LocalServer> {
  const program = await findProgram('nats-server', 'HOOKLINE_NATS_URL', ['/usr/sbin']);
  // The address stays the same where it can, so that remote workers find the next start.
  const file = join(folder, 'nats.conf');
  const earlier = (existsSync(file) ? parseJsonObject(readFileSync(file, 'utf8')) : undefined) as
    | Settings
    | undefined;
  const [port, password] = [await freePort(earlier?.port), earlier?.authorization.password ?? newPassword()];
  // The credentials go in a file, since any user can read a command line.
  const settings = { host: LOOPBACK, port, authorization: { user: 'hookline', password } };
  writeFileSync(file, JSON.stringify(settings, undefined, 2), { mode: 0o600 });
  return {
    url: `nats://hookline:${password}@${LOOPBACK}:${port}`,
    program: {
      name: 'nats-server',
      argv: [program, '--config', 'nats.conf', '--jetstream', '--store_dir', 'nats'],
      options: { cwd: folder },
      ready: /Server is ready/,
    },
  };
}
