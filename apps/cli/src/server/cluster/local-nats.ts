import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram, freePort, LOOPBACK, newPassword } from './local-server.js';
import type { LocalServer } from './local-server.js';

export async function localNats(folder: string): Promise<LocalServer> {
  const program = await findProgram('nats-server', 'HOOKLINE_NATS_URL', ['/usr/sbin']);
  const [port, password] = [await freePort(), newPassword()];
  // The credentials go in a file, since any user can read a command line.
  const settings = { host: LOOPBACK, port, authorization: { user: 'hookline', password } };
  writeFileSync(join(folder, 'nats.conf'), JSON.stringify(settings, undefined, 2), { mode: 0o600 });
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
