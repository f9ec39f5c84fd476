import { afterAll, expect, it } from '@jest/globals';
import { Git } from '#git';
import { Workspace } from '#workspace';
import { Repository } from '../../../../../test/harness/repository.js';
import { GitIgnores } from './git-ignores.js';
import { WatchedPaths } from './watched-paths.js';

const paths = [
  ...[
    'a.ts',
    'node_modules/x/a.js',
    'dist/a.js',
    'dist/tracked.js',
    'src/dist/a.js',
    'out/a.js',
    'out/a.log',
  ],
  ...['a.tmp', 'keep.tmp', 'a.bak', 'keep.bak', 'a.swp', 'src/a.gen', 'private/a.ts'],
];
const repo = new Repository().create({
  ...Object.fromEntries(paths.map((path) => [`packages/app/${path}`, ''])),
  '.gitignore': 'node_modules/\n/packages/app/dist\n/src\nout/\n*.log\n*.tmp\n!keep.bak\n/scratch',
  'packages/.gitignore': '!keep.tmp\napp/private/',
  'packages/app/.gitignore': '!out/',
  'packages/app/src/.gitignore': '*.gen',
  '.git/info/exclude': '*.bak',
  '../global-ignore': '*.swp',
  'scratch/.gitignore': '*.gen',
  'scratch/a.ts': '',
  'scratch/a.gen': '',
});
repo.git('config', 'core.excludesFile', repo.path('../global-ignore'));
repo.git('add', '--force', 'packages/app/dist/tracked.js');
afterAll(() => {
  repo.destroy();
});

async function watchedIn(folder: string) {
  const workspace = new Workspace(repo.path(folder));
  const ignores = await GitIgnores.load(new Git(workspace.root, new AbortController().signal));
  const choice = { globs: ['**'], honoursIgnores: true, ignoresCase: false };
  return (await new WatchedPaths(workspace, choice, ignores).list()).sort();
}

it.each(['.', 'packages', 'packages/app'])('agrees with git in %s', async (folder) => {
  const listed = repo.git('-C', folder, 'ls-files', '--cached', '--others', '--exclude-standard');
  expect(await watchedIn(folder)).toEqual(listed.split('\n').sort());
});

it('applies only its own rules to a workspace that the repository ignores', async () => {
  expect(await watchedIn('scratch')).toEqual(['.gitignore', 'a.ts']);
});
