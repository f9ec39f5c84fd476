// Stands in for a coding agent. Its first try fails the tests, and it writes a comment only when a reviewer asks.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';

const prompt = readFileSync(0, 'utf8');
const task = process.env.HOOKLINE_TASK;
const [, name] = task.split('/');

function submit(code) {
  mkdirSync('src', { recursive: true });
  writeFileSync(`src/${name}.mjs`, code);
  return spawnSync('hookline', ['task', 'submit', task], { stdio: 'inherit' }).status === 0;
}

const working = `export default () => '${name}';\n`;
const isSubmitted = prompt.includes('## Why it was last rejected')
  ? submit(`// Says its own name.\n${working}`)
  : submit(`export default '${name}';\n`) || submit(working);
process.exitCode = isSubmitted ? 0 : 1;
