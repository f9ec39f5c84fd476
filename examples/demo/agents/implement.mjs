// A script that stands in for a coding agent. It overlooks a case until its prompt says that it was rejected.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';

const prompt = await text(process.stdin);
const [, task] = /^## Task (\S+):/m.exec(prompt);
const parameter = prompt.includes('last rejected') ? "name = 'world'" : 'name';

writeFileSync('greet.mjs', `export const greet = (${parameter}) => \`Hello, \${name}!\`;\n`);
execFileSync('hookline', ['task', 'submit', task], { stdio: 'inherit' });
