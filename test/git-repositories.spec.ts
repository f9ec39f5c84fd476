import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it } from '@jest/globals';
import { gitExecutor } from '#actions/git';
import { LandingSteps } from './harness/landing-steps.js';
import { performed } from './harness/perform.js';
import { Repository } from './harness/repository.js';
import { TaskWorktree } from './harness/task-worktree.js';

let repo: Repository;
let queue: LandingSteps;
const status = () => repo.git('status', '--porcelain');
const run = (action: object) => performed(gitExecutor, repo.root, action);

beforeEach(() => {
  repo = new Repository().create();
  Object.assign(process.env, { HOME: repo.env.HOME, XDG_CONFIG_HOME: repo.env.XDG_CONFIG_HOME });
  repo.git('config', '--global', 'user.name', 'Zoë');
  repo.git('config', '--global', 'user.email', 'zoe@example.com');
  repo.commit('Start', { 'a.txt': 'a\n', 'app/b.txt': 'b\n', 'lib/c.txt': 'c\n' });
  queue = new LandingSteps(repo);
});
afterEach(() => {
  repo.destroy();
});

it('lands and commits files of any name @slow', async () => {
  const names = ['HEAD', 'MERGE_HEAD', 'main', '-rf', ':(top)x', '*', 'a\nb', ' ', 'é"\\', '__proto__'];
  const task = await queue.task('t1', `touch "$(printf 'latin\\351')"`);
  for (const name of names) task.write(name, 'task\n');
  await queue.land(await queue.entry('t1'));
  expect([names.filter((name) => repo.has(name)), status()]).toEqual([names, '']);
  expect(repo.git('ls-files')).toContain('"latin\\351"');

  const entry = await queue.entry('t2', 'echo t2 > ./\\*');
  for (const name of names) repo.write(name, 'mine\n');
  expect((await run({ operation: 'commit', messageTemplate: 'Mine' })).error).toBeUndefined();
  expect([status(), (await queue.verify(entry)).conflicts]).toEqual([
    '',
    [{ subject: 't2', files: ['*'], met: [] }],
  ]);
  expect((await queue.update('t2')).error).toBeUndefined();
  expect((await queue.submit('t2')).error).toMatch(/markers in \*;/);

  writeFileSync(Buffer.from(repo.path('new\xe9'), 'latin1'), '');
  expect((await new TaskWorktree(repo, 'plain').commit()).error).toMatch(/would leave out new\ufffd/);
});

it("lands from a workspace in a subfolder of a sparse, shallow clone, with husky's hooks", async () => {
  repo.commit('Hooks', { '.husky/commit-msg': 'echo "Checked: yes" >> "$1"\n' });
  const origin = join(repo.scratch, 'origin');
  renameSync(repo.root, origin);
  mkdirSync(repo.root);
  repo.git('clone', '--quiet', '--depth=1', `file://${origin}`, '.');
  repo.git('-C', origin, 'switch', '--quiet', '--detach');
  repo.git('sparse-checkout', 'set', '--sparse-index', 'app', '.husky');
  repo.write('.husky/_/.gitignore', '*');
  repo.write('.husky/_/h', '');
  repo.script('.husky/_/commit-msg', 'sh -e "$(dirname "$0")/../commit-msg" "$@"');
  repo.git('config', 'core.hooksPath', '.husky/_');
  queue = new LandingSteps(repo, 'app');
  queue.landing.push = true;
  queue.verifyWith('cat b.txt ../lib/c.txt');
  const { stdout, candidate } = await queue.land(
    await queue.entry('t1', 'echo 1 > b.txt; echo 2 > ../lib/c.txt'),
  );
  expect([stdout, repo.read('app/b.txt'), repo.has('lib'), status()]).toEqual([
    expect.stringMatching(/\n1\n2$/),
    '1\n',
    false,
    '',
  ]);
  expect(repo.git('-C', origin, 'log', '-1', '--format=%H', '--grep=Checked: yes', 'main')).toBe(candidate);
});

it("updates a checkout whose git folder is elsewhere, as a submodule's is", async () => {
  repo.git('init', '--quiet', `--separate-git-dir=${join(repo.scratch, 'store')}`);
  await queue.land(await queue.entry('t1', 'touch one'));
  expect(await (await queue.task('t2', 'touch two')).land()).toBeUndefined();
  expect([repo.has('one'), repo.has('two'), status()]).toEqual([true, true, '']);
});

it("keeps the target's newer submodule when it is merged into a worktree @slow", async () => {
  const origin = join(repo.scratch, 'origin');
  repo.git('config', '--global', 'protocol.file.allow', 'always');
  repo.git('clone', '--quiet', '.', origin);
  repo.git('submodule', '--quiet', 'add', origin, 'sub');
  repo.commit('Add a submodule');
  const task = await queue.task('t1', 'touch one sub/stray');
  expect((await queue.submit('t1')).error).toMatch(/sub\/stray \(commit and push/);
  task.sh('rm sub/stray');
  await queue.land(
    await queue.entry(
      't2',
      'cd sub; touch newer; git add .; git commit -qm x; git push -q origin HEAD:refs/heads/x',
    ),
  );
  await queue.update('t1');
  queue.verifyWith('ls one sub/newer');
  await queue.land(await queue.entry('t1'));
  expect(repo.git('diff', '--name-only', 'main^', 'main')).toBe('one');
});

it('sees the conflict markers in a file that a filter stores in another form', async () => {
  repo.git('config', 'filter.store.clean', 'sed s/^/stored:/');
  repo.git('config', 'filter.store.smudge', 'sed s/^stored://');
  repo.commit('Filter', { '.gitattributes': '*.bin filter=store\n', 'x.bin': 'x\n' });
  const task = await queue.task('t1', 'echo task > x.bin');
  repo.commit('Mine', { 'x.bin': 'mine\n' });
  await queue.update('t1');
  expect((await queue.submit('t1')).error).toMatch(/conflict markers in x\.bin;/);
  task.write('x.bin', 'both\n');
  expect((await queue.submit('t1')).error).toBeUndefined();
});

it.each(['.', 'nested'])("runs the user's hooks for the merge action's commit in %s", async (cwd) => {
  if (cwd !== '.') repo.git('clone', '--quiet', '.', cwd);
  const git = (...args: string[]) => repo.git('-C', cwd, ...args);
  git('switch', '--quiet', '--create', 'side');
  git('mv', 'a.txt', 'moved.txt');
  git('commit', '--quiet', '--message', 'Move');
  git('switch', '--quiet', 'main');
  const action = { operation: 'merge', branchName: 'side', messageTemplate: 'Take it', cwd };
  repo.script(`${cwd}/.git/hooks/commit-msg`, 'echo "Checked: yes" >> "$1"');
  repo.script(`${cwd}/.git/hooks/pre-merge-commit`, '! ls moved.txt');
  expect((await run(action)).error).toMatch(/^the git hook pre-merge-commit refused the merge: moved.txt$/m);
  repo.script(`${cwd}/.git/hooks/pre-merge-commit`, '');
  await run(action);
  expect(git('log', '-1', '--format=%B')).toMatch(/^Take it\n\nHookline-Cause: .*\nChecked: yes/);
  expect([git('worktree', 'list').split('\n').length, existsSync(repo.path(`${cwd}/moved.txt`))]).toEqual([
    1,
    true,
  ]);
});

it('says in doctor that the target is missing', async () => {
  repo.write('.hookline/config.yaml', 'landing: { into: trunk }');
  expect((await repo.run(['doctor'])).stdout).toContain('landing: there is no branch "trunk"');
});
