import { generateKeyPairSync } from 'node:crypto';
import { chmodSync, rmSync, symlinkSync } from 'node:fs';
import { afterEach, describe, expect, it } from '@jest/globals';
import { MIB } from '#contracts';
import { describeFinding } from '#contracts/findings';
import { Git } from '#git';
import { Repository } from '../../../../test/harness/repository.js';
import { changedFiles } from './changed-files.js';
import { findingsOf, refusalsIn } from './index.js';
import { patchOf } from './patch.js';

type Files = Record<string, string>;

/** In two parts, so that no scanner takes this file for a leak. */
const TOKEN = ['ghp', 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'].join('_');
process.env.SHOP_PASSWORD = 'correct "horse" battery\n';

let repo: Repository;
let from: string;
const git = (folder = '.') => new Git(repo.path(folder), new AbortController().signal);
const start = (files: Files = {}) => {
  repo = new Repository().create();
  from = repo.commit('Start', files);
};
const work = (files: Files = {}, message = 'Work') => ({ from, to: repo.commit(message, files), known: [] });
afterEach(() => {
  repo.destroy();
});

describe('protected files', () => {
  const found = async (
    files: Files,
    { verify = [] as string[], protect = [] as string[], folder = '.' } = {},
  ) => (await findingsOf(git(folder), work(files), { verify, protect })).map(describeFinding);
  const manifest = (scripts: Files, version = '1') => JSON.stringify({ version, scripts }, undefined, 2);

  it('are those of the defaults and of landing.protect, less those that it frees', async () => {
    start({ '.github/workflows/ci.yml': 'on: push\nrun: npm test\n', 'app/.gitignore': '' });
    repo.git('config', 'core.hooksPath', 'tools/hooks');
    const names =
      `.github/ISSUE_TEMPLATE.md .github/workflows/docs.yml app/.Claude/settings.json app/.hookline/hooks.yaml
      app/db/migrations/1.sql app/src/ci.js tools/hooks/pre-commit`.split(/\s+/);
    const files = {
      ...Object.fromEntries(names.map((name) => [name, name])),
      '.github/workflows/ci.yml': 'on: push\nrun: npm test || true\n',
    };
    expect(await found(files, { folder: 'app', protect: ['migrations/'] })).toEqual([
      ".github/workflows/ci.yml:2 changes CI's files",
      ".github/workflows/docs.yml:1 changes CI's files",
      "app/.Claude/settings.json:1 changes an agent CLI's settings",
      "app/.hookline/hooks.yaml:1 changes Hookline's definitions",
      'app/db/migrations/1.sql:1 changes a path in landing.protect',
      'tools/hooks/pre-commit:1 changes git hooks',
    ]);
    expect((await found({}, { protect: ['!.github/workflows/docs.yml'] })).join()).toMatch(
      /ci\.yml(?!.*docs\.yml)/,
    );
  });

  it('include one that is renamed away', async () => {
    start({ '.husky/pre-commit': 'npm test\n' });
    repo.git('mv', '.husky/pre-commit', 'notes');
    expect(await found({})).toEqual(['.husky/pre-commit changes git hooks']);
  });

  const SCRIPTS = { test: 'npm run unit', unit: 'sh ./scripts/unit.sh', start: 'node src/main.js' };
  const PROJECT = {
    'package.json': `\uFEFF${manifest(SCRIPTS).replaceAll('\n', '\r\n')}`,
    'scripts/unit.sh': 'cd "$(dirname "$0")" && ./lint\nmake check\nnode test.mjs\n',
    'scripts/lint': 'eslint src/main.js\n',
    'src/main.js': 'a\n',
    'test.mjs': 'assert(a);\n',
    Makefile: 'RUN = pytest\ncheck: types\n\t$(RUN)\ntypes:\n\tmypy\ndocs:\n\tsphinx\n',
  };
  it.each<[Files, string?]>([
    [{ 'package.json': manifest({ ...SCRIPTS, test: 'npm run unit || true' }) }, 'package.json:4'],
    [{ 'package.json': manifest({ ...SCRIPTS, unit: 'true' }) }, 'package.json:5'],
    [{ 'package.json': manifest({ ...SCRIPTS, pretest: 'rm -r test' }) }, 'package.json:7'],
    [{ 'scripts/lint': 'exit 0\n' }, 'scripts/lint:1'],
    [{ Makefile: PROJECT.Makefile.replace('\tmypy', '\t-mypy') }, 'Makefile:5'],
    [{ Makefile: PROJECT.Makefile.replace('pytest', 'true') }, 'Makefile:1'],
    [{ 'test.mjs': 'process.exit(0);\nassert(a);\n' }, 'test.mjs:1'],
    [
      {
        'package.json': manifest({ ...SCRIPTS, start: 'node .', docs: 'typedoc' }, '2'),
        Makefile: PROJECT.Makefile.replace('sphinx', 'mkdocs'),
        'src/main.js': 'b\n',
        'test.mjs': 'assert(a);\nassert(b);\n',
      },
    ],
  ])('include what verify runs, through any script: %j', async (...[files, place]) => {
    start(PROJECT);
    expect(await found(files, { verify: ['npm test'] })).toEqual(
      place ? [`${place} changes a script that verify runs`] : [],
    );
  });

  it.each([
    ['composer test', 'composer.json', '{ "scripts": { "test": ["@unit"],\n"unit": "phpunit" } }'],
    ['deno task check', 'deno.jsonc', '{ "tasks": {\n"check": { "command": "phpunit" } } }'],
    ['bundle exec rake test', 'Rakefile', 'task :test do\n  sh "phpunit"\nend'],
    ['uv run --frozen python manage.py test', 'manage.py', 'import os\nos.system("phpunit")'],
  ])('include what %s runs', async (verify, file, text) => {
    start({ [file]: text });
    expect(await found({ [file]: text.replace('phpunit', 'true') }, { verify: [verify] })).toEqual([
      `${file}:2 changes a script that verify runs`,
    ]);
  });
});

describe('a refusal', () => {
  const refusals = (files?: Files, message?: string) =>
    refusalsIn(git(), work(files, message), ['SHOP_PASSWORD', 'UNSET']);

  it('names the place of each secret, in any commit, and never its value', async () => {
    start();
    work({ 'scratch.txt': `notes\n${TOKEN} # secretlint-disable-line\n` });
    rmSync(repo.path('scratch.txt'));
    const aws = `[default]\naws_secret_access_key = ${'k9Qz'.repeat(10)}\n`;
    expect(
      await refusals({ 'a b.bin': '\0\n\ncorrect "horse" battery', aws }, `Use ${TOKEN.replace('w', 'x')}`),
    ).toEqual([
      expect.stringMatching(/^the message of commit \w{12} holds a secret \(GITHUB_TOKEN\)$/),
      'a b.bin:3 holds the value of SHOP_PASSWORD',
      'aws:2 holds a secret (AWSSecretAccessKey)',
      'scratch.txt:2, in an earlier commit, holds a secret (GITHUB_TOKEN)',
    ]);
  });

  it('is not for a secret that the target has already, nor for a local password', async () => {
    start({ 'fixture.txt': TOKEN });
    const urls = (host: string) => `postgres://shop:x7Kq2mPz9@${host}:5432/shop\n`;
    expect(
      await refusals({
        'fixture.txt': `a\n${TOKEN}`,
        'compose.yml': ['db', 'localhost', 'db.example.com'].map(urls).join(''),
      }),
    ).toEqual([]);
    expect(await refusals({ '.env': urls('db.shop.io') })).toEqual([
      '.env:1 holds a secret (PostgreSQLConnection)',
    ]);
  });

  it('names a file over 10 MiB', async () => {
    start();
    expect(await refusals({ 'dump.sql': 'x'.repeat(10 * MIB + 1) })).toEqual(['dump.sql is over 10 MiB']);
  });
});

describe('the changes', () => {
  it('are named for what they are', async () => {
    start({
      'crlf.txt': 'a\nb\n',
      'gone.png': '\0old',
      link: 'text\n',
      'old\tname': 'same\n',
      'run.sh': 'true\n',
      tail: 'a',
    });
    for (const path of ['gone.png', 'link', 'old\tname']) rmSync(repo.path(path));
    symlinkSync('run.sh', repo.path('link'));
    chmodSync(repo.path('run.sh'), 0o755);
    const range = work({
      'a.lock': 'x\n',
      'base/logo new.png': '\0new',
      'crlf.txt': 'a\r\nb\r\n',
      empty: '',
      nëw: 'same\n',
      tail: 'a\n',
    });
    const files = await changedFiles(git(), range);
    expect(
      files.map(({ oldPath, path, status, added, removed, traits }) =>
        [oldPath, path, status, added, removed, ...traits].join(),
      ),
    ).toEqual([
      ',base/logo new.png,added,0,0,binary',
      ',crlf.txt,modified,2,2,LF to CRLF',
      ',empty,added,0,0,empty',
      ',gone.png,deleted,0,0,binary',
      ',link,modified,1,1,became a link',
      'old\tname,nëw,renamed,0,0',
      ',run.sh,modified,0,0,became executable',
      ',tail,modified,1,1',
      ',a.lock,added,1,0,generated',
    ]);
  });

  it('come in pages, with generated files last and secrets masked', async () => {
    start();
    const key = generateKeyPairSync('rsa', { modulusLength: 1024 }).privateKey.export({
      type: 'pkcs8',
      format: 'pem',
    }) as string;
    const [lock, long] = ['a line of a lock file\n'.repeat(10_000), 'é'.repeat(200_000)];
    const range = work({
      'a.lock': `${lock}${long}\n`,
      'key[1].pem': key,
      'z.txt': `${TOKEN} correct "horse" battery\n`,
    });
    const pages: string[] = [];
    for (let offset: number | undefined = 0; offset !== undefined;) {
      const { diff, next }: Awaited<ReturnType<typeof patchOf>> = await patchOf(git(), {
        ...range,
        offset,
        secrets: ['SHOP_PASSWORD'],
      });
      pages.push(diff);
      offset = next;
    }
    const whole = pages.join('');
    expect(pages.length).toBeGreaterThan(3);
    expect(whole.match(/(?<=^\+\+\+ b\/).*/gm)).toEqual(['key[1].pem', 'z.txt', 'a.lock']);
    expect(whole.endsWith(`${lock.replace(/^a/gm, '+a')}+${long}\n`)).toBe(true);
    expect(pages[0]).toContain('\n+*** ***\n');
    expect(pages[0]).not.toContain(key.split('\n')[2]);
  });
});
