import { expect, it } from '@jest/globals';
import { parse } from 'yaml';
import { checkedAccess, withAccess } from './allow.js';

const allow = (text: string) => withAccess(text, { kind: 'host', value: '*.b.test' }, 'config.yaml');

it.each([
  ['', []],
  ['# only a comment', []],
  ['---\n', []],
  ['secrets: [A]', []],
  ['sandbox:\nsecrets: [A]\n', []],
  ['sandbox: on # why\nsecrets: [A]\n', []],
  ['sandbox:\n  ports: [1]\n\n# next\nsecrets: [A]\n', []],
  ['sandbox:\n  hosts:\nsecrets: [A]\n', []],
  ['sandbox:\n  hosts: a.test\nsecrets: [A]\n', ['a.test']],
  ['sandbox: { hosts: [a.test] }\nsecrets: [A]\n', ['a.test']],
  ['sandbox:\n    hosts:\n        - a.test # why\n    # more\n\nsecrets: [A]', ['a.test']],
  ['{"secrets": ["A"], "sandbox": {"hosts": ["a.test"]}}', ['a.test']],
])('adds a host to %j, once, and loses nothing', (text, earlier) => {
  const [before, after] = [parse(text) as { sandbox?: object } | null, allow(text)];
  const lists = typeof before?.sandbox === 'object' && before.sandbox;
  expect(parse(after)).toEqual({ ...before, sandbox: { ...lists, hosts: [...earlier, '*.b.test'] } });
  for (const comment of text.match(/# (only|next|more).*/g) ?? [])
    expect(after.split(comment)).toHaveLength(2);
  expect(allow(after)).toBe(after);
});

it('leaves the rest of the file as it was typed', () => {
  const rest = 'roles:   # aligned\n    impl:   { permissions: edit }\n';
  expect(allow(`${rest}sandbox:\n  hosts: [a.test]\n\n${rest.replace('roles', 'runners')}`)).toBe(
    `${rest}sandbox:\n  hosts: [a.test, "*.b.test"]\n\n${rest.replace('roles', 'runners')}`,
  );
});

it('does not turn the sandbox on, nor write over a file with an error', () => {
  expect(allow('sandbox: off\n')).toBe('sandbox: off\n');
  expect(() => allow('roles: [')).toThrow('config.yaml has an error');
});

it.each([
  ['host', 'https://a.test/x', 'no scheme or path'],
  ['host', 'localhost:5432', 'allow the port'],
  ['host', '*', 'must be a host'],
  ['port', '70000', 'from 1 to 65535'],
  ['read', '/', 'whole machine'],
  ['write', '$HOME/x', 'plain path'],
  ['env', 'HOOKLINE_TOKEN', "Hookline's own"],
] as const)('refuses %s %s', (kind, value, advice) => {
  expect(() => checkedAccess({ kind, value })).toThrow(advice);
});
