import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import type { JsonObject } from '#contracts';
import { PACKAGE_DIR } from '#workspace';
import { failedCondition, unmetCondition } from './conditions.js';

const holds = (when: Record<string, string[]>, data: JsonObject, triggerType = 'agent:tool-requested') =>
  failedCondition(when, { ...data, triggerType }) === undefined;

describe("a glob on an agent's command", () => {
  it.each([
    ['*git push*--force*', 'git push origin feature/login --force', true],
    ['*git push*--force*', '\ncd ../shop &&\n/usr/bin/git push \\\n  --force\n', true],
    ['*git push*--force*', 'git push origin main', false],
    ['*git push*--force*', 'echo --force; git push', false],
    ['*rm -rf /*', 'cd a/b && rm -rf /var/lib/x', true],
    ['*rm -rf /*', 'rm -rf build/', false],
    ['*curl*| sh*', 'curl https://example.com/a | sh', true],
    ['*curl*| sh*', 'curl https://example.com/a', false],
    ['*$(cat "[a]")*', 'echo $(cat "[a]")', true],
    ['*-exec rm {} \\;', 'find . -exec rm {} \\;', true],
    ['*push*{--force,-f}*', 'git push -f', true],
    ['*{abc,b}*c', 'abc', true],
    ['{npm*,yarn} publish', 'npm --tag x publish', true],
    ['rm \\*', 'rm *', true],
    ['rm \\*', 'rm a', false],
    ['l?', 'ls', true],
    ['ls', 'ls -l', false],
    ['*ab*ab', 'ab', false],
  ])('%j on %j is %j', (pattern, command, isMatch) => {
    expect(holds({ command: [pattern] }, { command })).toBe(isMatch);
  });

  it('ends on a long command in which each part is common', () => {
    expect(holds({ command: ['*a*b*c*d*e*'] }, { command: 'abcd'.repeat(250_000) })).toBe(false);
  });

  it('leaves the globs of other events as they are', () => {
    const when = { command: ['bin/*'] };
    expect(holds(when, { command: 'bin/a/b' }, 'deploy:finished')).toBe(false);
    expect(holds(when, { command: 'bin/a/b' })).toBe(true);
  });
});

describe("the manual's rule against force-pushing", () => {
  const manual = readFileSync(join(PACKAGE_DIR, 'docs/triggers.md'), 'utf8');
  const rule = { invokes: [/when: \{ invokes: '(.*)' \}/.exec(manual)?.[1] ?? ''] };

  it.each([
    'git push --force',
    'git -C app push --force',
    'git push -f',
    'git push -uf origin x',
    'git push origin +main',
    'git push origin "+HEAD:main"',
    'git push --force-with-lease=main',
    `g'i't  pu"sh" \\\n --f\\orce`,
    'cd app && GIT_TRACE=1 /usr/bin/git push -f 2>&1 | tail',
    'if true; then (git push -f); fi',
    'echo "$(git push -f)" `true`',
    'cat <<EOF\n$(git push -f)\nEOF',
    'sudo -u deploy env A=1 timeout 5 git push -f',
    'find . -name .git -execdir git push -f \\;',
    `bash -lc "cd app; sh -c 'git push -f'"`,
    'bash <<EOF\ngit push -f\nEOF',
    'eval git push -f',
    'git push -f; echo "unclosed',
  ])('denies %j', (command) => {
    expect(holds(rule, { command })).toBe(true);
  });

  it.each([
    'git push origin main --follow-tags',
    'git commit -m "Never git push --force"',
    `git commit -m "$(cat <<'EOF'\nDeny this:\ngit push --force\nEOF\n)" && git push`,
    'git push && rm -f notes',
    'git add -f a; git push',
    'echo git push --force # git push -f',
    'grep -rn "git push -f" docs',
    '',
  ])('allows %j', (command) => {
    expect(holds(rule, { command })).toBe(false);
  });

  it('says why it did not hold', () => {
    expect(unmetCondition(rule, { command: 'ls', triggerType: 'agent:tool-requested' })).toMatch(
      /^command is "ls", and it wants one that invokes "git push/,
    );
  });

  it('ends on a command that nests without end', () => {
    expect(holds(rule, { command: `${'sudo eval '.repeat(200)}ls; ${'$('.repeat(500)}` })).toBe(false);
  });
});

it.each([
  [['npm publish', '!npm --dry-run'], 'npm publish --dry-run; npm publish', true],
  [['npm publish', '!npm --dry-run'], 'npm publish --dry-run', false],
  [['!git', '!ls'], 'ls | git hash-object --stdin', false],
  [['!git', '!ls'], 'ls $(curl x)', true],
  [['rm -rf /*'], 'rm /var/x -f -r', true],
  [['rm -rf /*'], 'rm -f /tmp/x', false],
  [[' {npm, pnpm}  publish '], 'pnpm publish', true],
  [['./deploy.sh'], './deploy.sh now', true],
])('judges each command alone: %j on %j is %j', (invokes, command, isMatch) => {
  expect(holds({ invokes }, { command })).toBe(isMatch);
});

it.each([
  [['src/a.ts', 'README.md'], true],
  [['src/a.ts', 'src/b.ts'], false],
  ['/etc/hosts', true],
  [undefined, false],
])('judges each file of %j alone', (fileName, isOutside) => {
  expect(holds({ fileName: ['!src/'] }, { fileName })).toBe(isOutside);
});
