import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { Renderer } from './renderer.js';
import { TemplateError } from './template.js';
import { variablesOf } from './variables.js';

const data = {
  taskId: '001',
  count: 3,
  list: ['a', 'b'],
  html: '<b> & "c"',
  sly: '{{taskId}} {taskId}',
  task: { title: 'T', metadata: {} },
};
const event = { type: 'task:submitted', time: 'noon', user: 'ann', data };
const renderer = new Renderer({
  ...variablesOf(event),
  steps: { build: { stdout: 'ok' } },
  secrets: { UNSET: undefined },
});

describe('prose', () => {
  it.each([
    ['{{taskId}} {taskId} {{ task.title }} {task.title}', '001 001 T T'],
    ['{{triggerType}} at {timestamp} by {user}', 'task:submitted at noon by ann'],
    ['{{html}}', '<b> & "c"'],
    ['{{sly}}', '{{taskId}} {taskId}'],
    ['[{{branch}}][{chainId}][{{task.metadata.owner}}][{{chain.title}}]', '[][][][]'],
    [
      '{"a": {"b": 1}, "id": "{taskId}", "n":{{count}}} {unknown} {constructor}',
      '{"a": {"b": 1}, "id": "001", "n":3} {unknown} {constructor}',
    ],
    ['{{list}} {{json list}} {{steps.build.stdout}}', 'a, b ["a","b"] ok'],
    [
      '{{#if reason}}why{{else}}none{{/if}} {{#each list}}{{@index}}{{this}}{{taskId}} {{/each}}',
      'none 0a001 1b001 ',
    ],
    ['a\n{{#if taskId}}\n{taskId}\n{{/if}}\nb', 'a\n001\nb'],
    ['\\{{.Names}}', '{{.Names}}'],
  ])('%j gives %j', (template, expected) => {
    expect(renderer.text(template)).toBe(expected);
  });

  it.each([
    ['{{taskID}}', 'unknown variable "taskID"; did you mean "taskId"?'],
    ['{{task.titel}}', 'did you mean "task.title"?'],
    ['{{steps.biuld.stdout}}', 'did you mean "steps.build"?'],
    ['{{steps.build.stdot}}', 'did you mean "steps.build.stdout"?'],
    ['{{secrets.OTHER_ONE}}', 'is not declared'],
    ['{{secrets.UNSET}}', "is not set in the worker's environment"],
    ['{{constructor.name}}', 'unknown variable "constructor"'],
    ['{{taskId', 'invalid template'],
    ['{{> partial}}', 'a template block is one of'],
    ['{{log taskId}}', 'unknown template helper "log"'],
  ])('%j is refused', (template, message) => {
    expect(() => renderer.text(template)).toThrow(message);
  });
});

it('keeps the type of a payload value that is one placeholder', () => {
  expect(
    renderer.data({ a: '{{count}}', b: ['{list}', 'n={{count}}'], c: '{{branch}}', d: null, e: '{other}' }),
  ).toEqual({
    a: 3,
    b: [['a', 'b'], 'n=3'],
    c: '',
    d: null,
    e: '{other}',
  });
});

it('wants a value for every variable in a path or a command', () => {
  expect(() => renderer.exact('docs/{{chainId}}/x')).toThrow('"chainId" has no value');
  expect(() => new Renderer({ name: '' }).exact('docs/{{name}}')).toThrow('"name" has no value');
  expect(() => renderer.command('rm -r docs/{{chainId}}')).toThrow('"chainId" has no value');
});

it("does not let an event's data overwrite what Hookline supplies", () => {
  const forged = { timestamp: 1, triggerType: 1, user: 'eve', event: 1, steps: 1, secrets: 1 };
  const given = { ...event, data: forged };
  expect(variablesOf(given)).toEqual({
    timestamp: 'noon',
    triggerType: 'task:submitted',
    user: 'ann',
    event: given,
  });
});

describe('whatever a value holds', () => {
  const pieces = [
    '{{',
    '}}',
    '{',
    '}',
    'x',
    'taskId',
    '#if ',
    '/if',
    '#each list',
    '/each',
    'else',
    'json ',
    '\\',
    '"',
    '&',
    '<',
    '/',
    '?',
    '.',
    ' ',
    '\n',
    '~',
    '[',
    '(',
    '@',
  ];
  const soup = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((chosen) => chosen.join(''));
  const check = (holds: (text: string) => void) => {
    fc.assert(fc.property(soup, holds), { seed: 5, numRuns: 500 });
  };

  it('it is written once, as it is', () => {
    check((x) => {
      expect(new Renderer({ x, taskId: 'again' }).text('<{{x}}|{x}>')).toBe(`<${x}|${x}>`);
    });
  });

  it('it is one value in JSON, and one parameter in a URL', () => {
    check((text) => {
      const x = `a${text}`;
      expect(JSON.parse(new Renderer({ x }).json('{"in":"-{{x}}-","whole":{{x}}}'))).toEqual({
        in: `-${x}-`,
        whole: x,
      });
      const { host, searchParams } = new URL(new Renderer({ x }).url('https://example.com/?q={{x}}'));
      expect([host, ...searchParams]).toEqual(['example.com', ['q', x]]);
    });
  });

  it('as a template, it renders or is refused with a reason', () => {
    check((template) => {
      for (const place of ['text', 'command'] as const) {
        try {
          renderer[place](template);
        } catch (error) {
          expect(error).toBeInstanceOf(TemplateError);
        }
      }
    });
  });
});
