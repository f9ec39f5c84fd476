import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { globSync } from 'tinyglobby';
import {
  Definitions,
  HookTester,
  readAttachedHooks,
  runTestFile,
  SourceFile,
  splitFrontMatter,
} from '#hooks';
import { PACKAGE_DIR } from '#workspace';
import { load } from './harness/definitions.js';

const pages = globSync(['README.md', 'CONTRIBUTING.md', 'docs/*.md', 'examples/*/README.md'], {
  cwd: PACKAGE_DIR,
}).sort();
const textOf = (page: string) => readFileSync(join(PACKAGE_DIR, page), 'utf8');
const blocksIn = (language: string) =>
  pages.flatMap((page) =>
    [...textOf(page).matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\`$`, 'gm'))].map(
      ([, text = ''], index) => ({ page, number: index + 1, text }),
    ),
  );

/** What the examples take for granted. */
const WORKSPACE = {
  'config.yaml': 'defaultRunner: claude\nsecrets: [SLACK_URL]',
  'agents/code-reviewer.md': 'Review.',
};

/** An example is a file that names itself on its first line, or hooks, or a part of one hook. */
function asFile(text: string): [path: string, content: string] {
  const [, named] = /^# \.hookline\/(\S+)\n/.exec(text) ?? [];
  if (named !== undefined) return [named, text];
  if (text.startsWith('when:'))
    return ['hooks.yaml', `trigger: task:submit\nactions: [{ type: command, command: make }]\n${text}`];
  return ['hooks.yaml', /^- (\{ )?type:/.test(text) ? `trigger: task:submit\nactions:\n${text}` : text];
}

const isTestFile = ({ text }: { text: string }) => text.startsWith('# .hookline/tests/');

describe('the manual', () => {
  it.each(blocksIn('yaml').filter(isTestFile))('has passing test cases in $page', async ({ page, text }) => {
    const examples = blocksIn('yaml').filter((block) => block.page === page && !isTestFile(block));
    const { hooks } = await load({
      ...WORKSPACE,
      ...Object.fromEntries(examples.map((each) => asFile(each.text))),
    });
    const results = runTestFile(new SourceFile(page, Buffer.from(text)), new HookTester(hooks));
    expect(results).not.toEqual([]);
    expect(results.flatMap(({ differences }) => differences)).toEqual([]);
  });

  it.each(blocksIn('ya?ml').filter((block) => !isTestFile(block)))(
    'has a valid YAML example $number in $page',
    async ({ text }) => {
      const [path, content] = asFile(text);
      const { said, hooks, templates } = await load({ ...WORKSPACE, [path]: content });
      expect(said).toEqual([]);
      expect(hooks.length + templates.length > 0).toBe(path !== 'config.yaml');
    },
  );

  it.each(blocksIn('md'))('has valid hooks in task file $number of $page', ({ text }) => {
    const front = new SourceFile('task.md', Buffer.from(splitFrontMatter(text).yaml ?? ''));
    const { hooks } = front.content as { hooks: unknown };
    const attached = readAttachedHooks(
      front,
      hooks,
      ['hooks'],
      { kind: 'task', subject: 't' },
      new Definitions(),
    );
    expect(front.diagnostics).toEqual([]);
    expect(Object.values(attached).filter(Boolean)).not.toEqual([]);
  });

  it('links only to files and headings that exist', () => {
    const anchorsOf = (page: string) =>
      [...textOf(page).matchAll(/^#+ (.*)/gm)].map(([, title = '']) =>
        title
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .replaceAll(' ', '-'),
      );
    const broken = pages.flatMap((page) =>
      [...textOf(page).matchAll(/\]\((?!http)([^)#]*)(?:#([^)]+))?\)/g)].flatMap(([link, path, anchor]) => {
        const target = path ? join(dirname(page), path) : page;
        const exists =
          existsSync(join(PACKAGE_DIR, target)) && (!anchor || anchorsOf(target).includes(anchor));
        return exists ? [] : `${page} ${link}`;
      }),
    );
    expect(broken).toEqual([]);
  });

  it('lists every page in the README', () => {
    expect(
      pages.filter((page) => page.startsWith('docs/') && !textOf('README.md').includes(`(${page})`)),
    ).toEqual([]);
  });
});
