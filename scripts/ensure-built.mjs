// Installs the dependencies if the lock file has changed, and compiles what has. It needs only Node itself.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';

const STAMP = 'node_modules/.hookline-lock';

function npm(...args) {
  const { status } = spawnSync('npm', [...args, '--loglevel=error'], { stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

const lock = createHash('sha256').update(readFileSync('package-lock.json')).digest('hex');
if (!existsSync(STAMP) || readFileSync(STAMP, 'utf8') !== lock) {
  console.error('Installing dependencies…');
  npm('ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund');
  writeFileSync(STAMP, lock);
}
// CI sets this once it has built.
if (!process.env.HOOKLINE_BUILT) npm('run', '--silent', 'build');
