// Stands in for a reviewing agent, which wants a comment on every module.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

const task = process.env.HOOKLINE_TASK;
const [, name] = task.split('/');
const verdict = readFileSync(`src/${name}.mjs`, 'utf8').startsWith('//')
  ? ['approve', task]
  : ['reject', task, '--reason', 'Say in a comment what it does.'];
execFileSync('hookline', ['task', ...verdict], { stdio: 'inherit' });
