// A script that stands in for a planning agent. The chain that it adds joins the workflow that spawned it.
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { basename } from 'node:path';

for (const file of readdirSync('docs/tasks/todo')) {
  const id = `manners/${basename(file, '.md')}`;
  execFileSync('hookline', ['task', 'add', id, '--file', `docs/tasks/todo/${file}`], { stdio: 'inherit' });
}
