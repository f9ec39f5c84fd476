import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, it } from '@jest/globals';
import { execaSync } from 'execa';
import { Git } from '#git';
import { Repository } from '../../../../../test/harness/repository.js';
import { Definitions } from '../../definitions.js';
import { factsOfLook } from '../../person-changes.js';
import { Lookout } from './lookout.js';
import type { Runs } from './runs.js';

const IDLE = {
  during: () => Promise.resolve({ isDuringWork: false, isDuringAgent: false }),
} as unknown as Runs;

/** `main` has the files a and b, `lax` changes both, and `old` has neither. `save` replaces a file, as many editors do. */
const SETUP = `
git commit --allow-empty -m Old; git branch old
mkdir -p $H; save a main; save b main; git add .; git commit -m Main
git switch -c lax; save a lax; save b lax; git commit -am Lax; git switch main`;
const PRELUDE = `set -e; H=.hookline/hooks; save() { echo $2 > $H/new; mv $H/new $H/$1.yaml; }`;

let repo: Repository;
afterEach(() => {
  repo.destroy();
});

/** Runs each line in the workspace, and looks after each. Returns the words of the files in force, with a `?` if it asks. */
async function inForceAfter(folder: string, lines: string[], prepare?: () => void): Promise<string> {
  repo = new Repository().create();
  const cwd = repo.path(folder);
  mkdirSync(cwd, { recursive: true });
  // git removes a folder that it has emptied.
  repo.commit('Keep', { [join(folder, 'README')]: '' });
  const run = (line: string) =>
    execaSync('sh', ['-c', `${PRELUDE}\n${line}`], { cwd, env: repo.env, extendEnv: false });
  run(SETUP);
  prepare?.();
  const inForce = new Definitions();
  for (const line of lines) {
    run(line);
    // A new lookout knows only what is recorded, as after a restart.
    const lookout = new Lookout(new Git(cwd, new AbortController().signal), inForce, () => undefined);
    const look = await lookout.look(IDLE);
    for (const fact of look ? factsOfLook(inForce, look) : []) inForce.apply(fact);
  }
  const words = [...inForce.files]
    .sort(([a], [b]) => a.localeCompare(b))
    .map(([, file]) => ('text' in file ? file.text.trim() : file.error));
  return words.join(' ') + (inForce.seen?.asked.length ? '?' : '');
}

describe('a workspace in a subfolder', () => {
  it.each<[string[], string]>([
    [['git switch lax', 'git switch old', 'git switch --detach lax'], 'main main'],
    [['git switch -c new old; git commit --allow-empty -m New', 'git rebase lax'], 'main main'],
    [['git switch lax', 'git -C ../.. bisect start lax old', 'git -C ../.. bisect reset'], 'main main'],
    [['git rebase lax'], 'main main?'],
    [['git reset --hard old'], 'main main?'],
    [['git checkout lax -- $H/a.yaml'], 'main main?'],
    [['git merge --squash lax'], 'main main?'],
    [['save a mine', 'git checkout --merge lax'], 'mine main?'],
    [['save a mine; git stash', 'git switch lax', 'git stash pop || true'], 'main main?'],
    [['rm $H/a.yaml; git stash', 'git stash apply'], 'main main?'],
    [['save c mine', 'git stash -u', 'git stash apply', 'git clean -f'], 'main main mine?'],
    [['save c mine; save d mine', 'rm $H/c.yaml'], 'main main mine'],
    [['git switch lax', 'git rm $H/a.yaml; git commit -m Less'], 'main main?'],
    [['git rm $H/a.yaml; git commit -m Less'], 'main'],
    [['git switch lax; mv $H/a.yaml $H/c.yaml'], 'main main?'],
    [['save c mine', 'mv $H/c.yaml $H/d.yaml'], 'main main mine'],
    [['mv $H/a.yaml $H/c.yaml'], 'main main'],
    [['git commit --allow-empty -m Mine', 'git pull --rebase . lax'], 'lax lax'],
    [['git switch old', 'git fetch . lax:main'], 'lax lax'],
    [['git cherry-pick lax; git commit --allow-empty -m Later; git switch old'], 'lax lax'],
    [['git switch old; git update-ref refs/heads/main lax; rm -r ../../.git/logs'], 'lax lax?'],
    [
      [
        'git switch -c dos; save a "$(printf "dos\\r")"; git commit -am Dos; git switch main',
        'git config core.autocrlf true; git switch dos',
      ],
      'main main?',
    ],
  ])('after %j has "%s" in force', async (lines, words) => {
    expect(await inForceAfter('packages/shop', [':', ...lines])).toBe(words);
  });
});

it.each([
  ['git switch lax; save c mine', 'main main mine'],
  ['git switch old', 'main main'],
  ['git switch lax; git branch --force main old', 'lax lax'],
])('starts, after "%s", with "%s" in force', async (line, words) => {
  expect(await inForceAfter('', [line])).toBe(words);
});

it('takes every change where there is no repository', async () => {
  const prepare = () => {
    rmSync(repo.path('.git'), { recursive: true });
  };
  expect(await inForceAfter('', [':', 'save a mine', 'rm -r $H; mkdir $H; save b main'], prepare)).toBe(
    'main',
  );
});

it('asks about every change while git cannot read the repository', async () => {
  const prepare = () => {
    renameSync(repo.path('.git/HEAD'), repo.path('.git/lost'));
  };
  expect(await inForceAfter('', [':', 'save a mine'], prepare)).toBe('main main?');
});
