// A script that stands in for a reviewing agent. It tries the code, and gives its verdict through the CLI.
import { execFileSync, spawnSync } from 'node:child_process';
import { text } from 'node:stream/consumers';

const [, task, name] = /^## Task (\S+-(\w+)):/m.exec(await text(process.stdin));
const { status, stdout } = spawnSync(process.execPath, ['check.mjs', name], { encoding: 'utf8' });
const verdict = status === 0 ? ['approve', task] : ['reject', task, '--reason', `Rejected: ${stdout.trim()}`];

execFileSync('hookline', ['task', ...verdict], { stdio: 'inherit' });
