// Runs Node with the given arguments, and with nats-server, PostgreSQL's programs and Chromium on PATH.
import { spawnSync } from 'node:child_process';
import { delimiter } from 'node:path';
import { searchPath } from './ensure-servers.mjs';

// Tests and benchmarks run the bundle, as users do, also after a compile that left it behind.
await import('./bundle.mjs');

const env = { ...process.env, PATH: searchPath().join(delimiter) };
process.exit(spawnSync(process.execPath, process.argv.slice(2), { stdio: 'inherit', env }).status ?? 1);
