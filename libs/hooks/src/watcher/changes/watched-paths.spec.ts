import { afterAll, expect, it } from '@jest/globals';
import { DEFAULT_CONFIG } from '#contracts';
import { Git } from '#git';
import { Workspace } from '#workspace';
import { Repository } from '../../../../../test/harness/repository.js';
import { watchedPaths } from '../../watched-paths.js';
import { GitIgnores } from './git-ignores.js';
import { WatchedPaths } from './watched-paths.js';

const paths = [
  ...['a.md', 'a.log', 'build/a.md', 'docs/a.md', 'docs/keep.log', 'docs/deep/b.md', 'docs/deep/private.md'],
  ...['app/[id]/(auth)/page.ts', 'app/i/auth/page.ts', '.hookline/data/a.md'],
];
const repo = new Repository().create({
  ...Object.fromEntries(paths.map((path) => [path, ''])),
  '.gitignore': '\ufeff*.log\r\n/build/\r\n',
  'build/.gitignore': '!a.md',
  'docs/.gitignore': '!keep.log\nprivate.md  \n',
});
afterAll(() => {
  repo.destroy();
});

async function select(...patterns: string[]) {
  const globs = watchedPaths([], { ...DEFAULT_CONFIG, watch: { ...DEFAULT_CONFIG.watch, paths: patterns } });
  const ignores = await GitIgnores.load(new Git(repo.root, new AbortController().signal));
  return new WatchedPaths(
    new Workspace(repo.root),
    { globs, honoursIgnores: true, ignoresCase: false },
    ignores,
  );
}

it.each([
  [['*.md'], ['a.md', 'docs/a.md', 'docs/deep/b.md']],
  [['./a.md'], ['a.md']],
  [['docs/*.md'], ['docs/a.md']],
  [
    ['deep/', '*.log'],
    ['docs/deep/b.md', 'docs/keep.log'],
  ],
  [
    ['*.md', '!docs/deep/'],
    ['a.md', 'docs/a.md'],
  ],
  [['{docs/deep,build}/*'], ['docs/deep/b.md']],
  [['app/[id]/(auth)/page.ts'], ['app/[id]/(auth)/page.ts']],
  [['app/*/(auth)/*'], ['app/[id]/(auth)/page.ts']],
  [[], []],
])('finds the files of %j that git does not ignore', async (patterns, found) => {
  expect((await (await select(...patterns)).list()).sort()).toEqual(found);
});

it('enters no folder that cannot hold a match', async () => {
  const selection = await select('docs/*.md');
  expect(['docs', 'docs/deep', 'app'].map((folder) => selection.enters(folder))).toEqual([
    true,
    false,
    false,
  ]);
});
