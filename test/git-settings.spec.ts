import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it } from '@jest/globals';
import { execaSync } from 'execa';
import { gitExecutor } from '#actions/git';
import { Git, GitHooks, readNote } from '#git';
import { loggedPushes, unloggedPushes } from '../libs/hooks/src/watcher/git/pushes.js';
import { LandingSteps } from './harness/landing-steps.js';
import { performed } from './harness/perform.js';
import { Repository } from './harness/repository.js';
import { TaskWorktree } from './harness/task-worktree.js';

const HOSTILE = `
[branch]
  autoSetupMerge = always
  autoSetupRebase = always
[branch "main"]
  mergeOptions = --squash
[color]
  ui = always
  diff = always
[commit]
  cleanup = strip
  verbose = true
[core]
  abbrev = 4
  ignoreStat = true
  splitIndex = true
  bigFileThreshold = 1
  logAllRefUpdates = false
  fsmonitor = "printf 'token\\\\0' #"
[diff]
  ignoreSubmodules = all
  orderFile = missing
  relative = true
  renames = false
  external = false
  noprefix = true
  context = 0
[fetch]
  prune = true
  pruneTags = true
[format]
  pretty = oneline
[grep]
  patternType = fixed
[i18n]
  commitEncoding = ISO-8859-1
  logOutputEncoding = UTF-16
[log]
  showSignature = true
  showRoot = false
  date = relative
[merge]
  autoStash = true
  conflictStyle = diff3
  default = union
  ff = false
  renames = false
  verifySignatures = true
[pull]
  twohead = ours
  rebase = true
[push]
  default = nothing
  followTags = true
  pushOption = unsupported
[remote "origin"]
  mirror = true
  push = refs/tags/*:refs/elsewhere/*
[rerere]
  enabled = true
[status]
  showUntrackedFiles = no
  branch = true
[submodule]
  recurse = true
`;
const VARIABLES = {
  GIT_DIR: '/nowhere',
  GIT_INDEX_FILE: '/nowhere/index',
  GIT_LITERAL_PATHSPECS: '1',
  GIT_NAMESPACE: 'other',
  GIT_COMMITTER_DATE: '2001-01-01T00:00:00Z',
  GIT_TRACE: '1',
};

let repo: Repository;
let git: Git;
const run = (action: object) => performed(gitExecutor, repo.root, action);
const notes = () =>
  readdirSync(repo.path('.git/hookline/notes')).flatMap(
    (name) => readNote(repo.read(`.git/hookline/notes/${name}`)) ?? [],
  );

beforeEach(() => {
  repo = new Repository().create();
  git = new Git(repo.root, new AbortController().signal);
  Object.assign(process.env, { HOME: repo.env.HOME, XDG_CONFIG_HOME: repo.env.XDG_CONFIG_HOME });
  repo.commit('Start', {
    'a.txt': '1\n2\n3\n4\n5\n',
    'b.txt': 'b\n',
    '.gitattributes': '*.up filter=upper\n',
  });
});
afterEach(() => {
  for (const name of Object.keys(VARIABLES)) Reflect.deleteProperty(process.env, name);
  repo.destroy();
});

/** Returns git in the remote. */
async function withHostileSettings() {
  const remote = repo.addRemote();
  const key = join(repo.scratch, 'key');
  execaSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
  const own = {
    'gpg.format': 'ssh',
    'user.signingKey': key,
    'commit.gpgSign': 'true',
    'tag.gpgSign': 'true',
    'filter.upper.clean': 'tr a-z A-Z',
  };
  for (const setting of Object.entries(own)) repo.git('config', ...setting);
  repo.script('.git/hooks/commit-msg', 'echo "Checked: yes" >> "$1"');
  await (await GitHooks.of(git)).install();
  repo.git('tag', '--message', 'Private', 'private');
  repo.write('../config/git/attributes', '*.txt merge=union\n');
  repo.write('.git/config', repo.read('.git/config') + HOSTILE);
  Object.assign(process.env, VARIABLES);
  return remote;
}

it('works the same under any settings, with the identity, signing, filters and hooks of the user', async () => {
  const remote = await withHostileSettings();
  const [task, rival] = [await new TaskWorktree(repo).make(), await new TaskWorktree(repo, 't2').make()];
  task.sh('mv a.txt é.txt; echo shout > new.up; echo task > b.txt');
  rival.write('b.txt', 'rival\n');
  repo.write('a.txt', '1\n2\n3\n4\nfive\n');
  expect(
    (await run({ operation: 'commit', messageTemplate: '# Größe', paths: '*.txt' })).output,
  ).toMatchObject({ files: ['a.txt'] });
  expect((await task.commit({ job: 'execution/1' })).output).toMatchObject({
    files: ['a.txt', 'b.txt', 'new.up', 'é.txt'],
  });
  expect((await task.commit({ job: 'execution/1', attempt: 2 })).output).toMatchObject({ committed: true });
  expect([(await task.merge()).error, await task.sweep()]).toEqual([undefined, 'removed']);
  expect(await rival.land()).toMatch(/conflicts with main in b\.txt/);
  for (const action of [
    { operation: 'push' },
    { operation: 'tag', tagName: 'v1', pushToRemote: true },
    { operation: 'pull' },
    { operation: 'create-branch', branchName: 'next' },
    { operation: 'checkout-branch', branchName: 'next' },
    { operation: 'stash' },
  ])
    expect(await run(action)).toMatchObject({ status: 'succeeded' });

  expect(await git.run('log', '-1', '--format=%an|%s', 'main~', '--', ':(literal)a.txt')).toMatch(
    /^Zoë Tester\|# Größe$/,
  );
  expect([repo.read('é.txt'), remote('show', 'main:new.up')]).toEqual(['1\n2\n3\n4\nfive\n', 'SHOUT']);
  expect(remote('for-each-ref', '--format=%(refname)').split('\n')).toEqual([
    'refs/heads/main',
    'refs/tags/v1',
  ]);
  for (const name of ['main', 'main^2', 'v1'])
    expect(remote('cat-file', '-p', name)).toContain('SSH SIGNATURE');
  expect(remote('cat-file', '-p', 'main^2')).toContain('Checked: yes');
  expect([await git.ask('config', 'branch.next.merge'), repo.git('tag')]).toEqual([undefined, 'private\nv1']);
  expect(await loggedPushes('origin', git)).toMatchObject([
    { ref: 'refs/heads/main', time: expect.closeTo(Date.now() / 1000, -3) },
  ]);
});

it('lands the same under any settings, and with Windows line endings @slow', async () => {
  repo.git('config', 'core.autocrlf', 'true');
  const remote = await withHostileSettings();
  const queue = new LandingSteps(repo);
  queue.landing.push = true;
  const entry = await queue.entry('t1', "printf 'task\\r\\n' > b.txt; echo shout > new.up");
  const rival = await queue.entry('t2', 'echo rival > b.txt');
  expect(await queue.diff({ subject: 't1' })).toMatchObject({
    diff: expect.stringMatching(
      /^diff --git a\/b.txt b\/b.txt\nindex \w{7}\.\.[^]*\n-b\n\+task\n[^]*\+SHOUT\n$/,
    ),
  });
  await queue.land(entry);
  expect((await queue.verify(rival)).conflicts).toEqual([{ subject: 't2', files: ['b.txt'], met: ['t1'] }]);
  await queue.update('t2');
  expect((await queue.task('t2')).sh('tr -d "\\r" < b.txt')).toBe(
    '<<<<<<< HEAD\nrival\n=======\ntask\n>>>>>>> refs/heads/main',
  );
  queue.landing.strategy = 'squash';
  await queue.land(await queue.entry('t2', 'echo both > b.txt'));

  expect([repo.read('b.txt'), remote('for-each-ref', '--format=%(refname)')]).toEqual([
    'both\r\n',
    'refs/heads/main',
  ]);
  for (const name of ['main', 'main^'])
    expect(remote('cat-file', '-p', name)).toMatch(/SSH SIGNATURE[^]*Checked: yes/);
  expect(
    notes()
      .filter(({ branch }) => branch === 'main')
      .map(({ hook }) => hook)
      .sort(),
  ).toEqual(['post-merge', 'post-merge', 'pre-push', 'pre-push']);
});

it('confirms the pushes that git does not log, and no push that failed', async () => {
  repo.addRemote();
  repo.git('config', 'core.logAllRefUpdates', 'false');
  repo.script('.git/hooks/pre-push', '! grep -q secret');
  await (await GitHooks.of(git)).install();
  for (const tag of ['v1', 'secret']) repo.git('tag', tag);
  repo.git('push', '--quiet', 'origin', 'main', 'v1');
  expect(() => repo.git('push', '--quiet', 'origin', 'secret')).toThrow();
  const pushes = await Promise.all(notes().map((note) => unloggedPushes(note, git)));
  expect(pushes.flat().map(({ ref }) => ref)).toEqual(['refs/heads/main', 'refs/tags/v1']);
});

it("puts its line back after another tool's hooks, and notes a commit once", async () => {
  const hooks = await GitHooks.of(git);
  await hooks.install();
  repo.script('.git/hooks/post-commit.legacy', repo.read('.git/hooks/post-commit'));
  repo.script('.git/hooks/post-commit', 'touch .git/theirs; exec "$0.legacy"');
  expect([await hooks.areInstalled(), await hooks.restore()]).toMatchObject([false, [{ change: 'joined' }]]);
  repo.commit('One');
  expect([notes(), existsSync(repo.path('.git/theirs'))]).toMatchObject([[{ hook: 'post-commit' }], true]);

  repo.script('.githooks/pre-commit', '');
  repo.git('config', 'core.hooksPath', '.githooks');
  expect([await hooks.restore(), await hooks.areInstalled()]).toEqual([[], false]);
});

it('leaves Git LFS, which reads the first 1,024 bytes of a hook, either a blank or its own text', async () => {
  repo.script('../bin/git-lfs', `[ "$1" != pre-push ] || cat > ${repo.path('.git/uploaded')}`);
  repo.env.PATH = `${repo.path('../bin')}:${repo.env.PATH}`;
  const hooks = await GitHooks.of(new Git(repo.root, git.signal, { PATH: repo.env.PATH }));
  const seenByLfs = () => repo.read('.git/hooks/pre-push').slice(0, 1024).trim();
  await hooks.install();
  repo.commit('One');
  expect([seenByLfs(), notes()]).toMatchObject(['', [{ hook: 'post-commit' }]]);

  const lfs = 'command -v git-lfs >/dev/null 2>&1 || exit 2\ngit lfs pre-push "$@"';
  repo.script('.git/hooks/pre-push', lfs);
  await hooks.restore();
  expect([seenByLfs(), await hooks.restore()]).toEqual([`#!/bin/sh\n${lfs}`, []]);
  repo.addRemote();
  repo.git('tag', 'v1');
  repo.git('push', '--quiet', 'origin', 'v1');
  expect(repo.read('.git/uploaded')).toContain('refs/tags/v1');
  expect(notes().flatMap(({ updates }) => updates)).toMatchObject([{ ref: 'refs/tags/v1' }]);
});
