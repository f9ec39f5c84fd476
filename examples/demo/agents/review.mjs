// A script that stands in for a reviewing agent. It tries the code, and gives its verdict through the CLI.
import { execFileSync, spawnSync } from 'node:child_process';

const task = process.env.HOOKLINE_TASK;
const name = task.split('-').at(-1);
const { status, stdout } = spawnSync(process.execPath, ['check.mjs', name], { encoding: 'utf8' });
const verdict = status === 0 ? ['approve', task] : ['reject', task, '--reason', `Rejected: ${stdout.trim()}`];

execFileSync('hookline', ['task', ...verdict], { stdio: 'inherit' });
