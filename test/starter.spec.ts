import { afterAll, expect, it } from '@jest/globals';
import type { Task } from '#tasks/api';
import type { Program } from './harness/program.js';
import { Repository } from './harness/repository.js';
import { until } from './harness/until.js';

/** Each task passes the tests alone. T002 and T003 fail them together, until one of them is told so. */
const AGENT = `
prompt=$(cat)
id=\${HOOKLINE_TASK#*/}
[ "$HOOKLINE_ROLE" = review ] && exec hookline task approve "$HOOKLINE_TASK"
spec=$(echo "$prompt" | sed -n 's/.*that folder is in .\\(.*\\)., which.*/\\1/p')
case "$id $prompt" in
  *'too many claims'*) rm "$id.claim" && echo yielded > "$id.txt" ;;
  T00[23]*) echo claimed > "$id.txt" && touch "$id.claim" ;;
  *) { cat "$spec/spec.md"; ls T*.txt; } > "$id.out"; mv "$id.out" "$id.txt" ;;
esac
hookline task submit "$HOOKLINE_TASK"`;

const repo = new Repository();
let server: Program | undefined;
afterAll(async () => {
  await server?.stop();
  repo.destroy();
});

it('takes a task list from init to landed work, given only a runner', async () => {
  repo.create().script('../agent', AGENT);
  repo.commit('First', {
    Makefile: 'test:\n\t@[ $$(ls | grep -c claim) -lt 2 ] || { echo too many claims; false; }\n',
  });
  repo.write('specs/001-claims/spec.md', 'The spec\n');
  repo.write(
    'specs/001-claims/tasks.md',
    '- [x] T001 Plan\n- [ ] T002 [P] Claim it\n- [ ] T003 [P] Claim it too\n- [ ] T004 Sum up\n',
  );

  expect((await repo.run(['init'])).stdout).toContain('land on main once "make test" passes');
  repo.write(
    '.hookline/config.yaml',
    repo.read('.hookline/config.yaml').replace(/^(# )?defaultRunner.*/m, 'defaultRunner: script') +
      `runners: { script: { command: ['${repo.path('../agent')}'] } }\n`,
  );
  expect((await repo.run(['validate'])).stdout).toMatch(/^Valid/);
  expect((await repo.run(['task', 'import', 'specs/001-claims'])).stderr).toContain(
    'is not committed on main',
  );
  server = repo.launch(['up', '--port', '0']);

  await until('the last task to land', () => repo.has('T004.txt'), 100_000);
  expect(repo.read('T004.txt')).toBe('The spec\nT002.txt\nT003.txt\n');
  expect([repo.read('T002.txt'), repo.read('T003.txt')].sort()).toEqual(['claimed\n', 'yielded\n']);
  await until('every task to be done', async () => {
    const tasks = JSON.parse((await repo.run(['task', 'list', '--json'])).stdout) as Task[];
    return tasks.every(({ status }) => status === 'done');
  });
  expect(repo.git('status', '--porcelain')).toBe('?? .hookline/\n?? specs/');
});
