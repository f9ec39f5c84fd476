// A script that stands in for a coding agent. In its first task it overlooks a case, until it is rejected.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';

const WORDS = { greeting: 'Hello', farewell: 'Goodbye', thanks: 'Thank you' };

const prompt = await text(process.stdin);
const task = process.env.HOOKLINE_TASK;
const name = task.split('-').at(-1);
const parameter = name === 'greeting' && !prompt.includes('last rejected') ? 'name' : "name = 'world'";

writeFileSync(`${name}.mjs`, `export const ${name} = (${parameter}) => \`${WORDS[name]}, \${name}!\`;\n`);
execFileSync('hookline', ['task', 'submit', task], { stdio: 'inherit' });
