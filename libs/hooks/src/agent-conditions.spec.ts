import { describe, expect, it } from '@jest/globals';
import type { JsonObject } from '#contracts';
import { failedCondition } from './conditions.js';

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

it.each([
  [['src/a.ts', 'README.md'], true],
  [['src/a.ts', 'src/b.ts'], false],
  ['/etc/hosts', true],
  [undefined, false],
])('judges each file of %j alone', (fileName, isOutside) => {
  expect(holds({ fileName: ['!src/'] }, { fileName })).toBe(isOutside);
});
