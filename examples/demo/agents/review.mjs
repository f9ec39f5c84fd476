// A script that stands in for a reviewing agent. It tries the code, and gives its verdict through the CLI.
import { execFileSync } from 'node:child_process';
import { text } from 'node:stream/consumers';
import { greet } from '../greet.mjs';

const [, task] = /^## Task (\S+):/m.exec(await text(process.stdin));
const verdict =
  greet() === 'Hello, world!'
    ? ['approve', task]
    : ['reject', task, '--reason', `Rejected: greet() gives "${greet()}"`];

execFileSync('hookline', ['task', ...verdict], { stdio: 'inherit' });
