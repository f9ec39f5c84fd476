import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { stringify } from 'yaml';
import { field } from '#actions';
import { BUILT_IN_SPELLINGS, EVENT_TYPE_PATTERN } from '#contracts';
import { Definitions } from '../definitions.js';
import { readHooks } from './hooks-file.js';
import { SourceFile } from './source-file.js';
import { readTemplate } from './template-file.js';
import { readTrigger } from './triggers.js';

const SEEDED = { seed: 9, numRuns: 300 };
const fileOf = (text: string) => new SourceFile('hooks.yaml', Buffer.from(text));
const soup = (...pieces: string[]) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((chosen) => chosen.join(''));

describe('a duration', () => {
  const duration = field.duration(1);
  const UNITS = { ms: 1, s: 1000, secs: 1000, m: 60_000, minutes: 60_000, h: 3_600_000, Hours: 3_600_000 };

  it('is the sum of its parts, however they are spaced', () => {
    const part = fc.tuple(
      fc.integer({ min: 1, max: 99 }),
      fc.constantFrom('', ' '),
      fc.constantFrom(...Object.entries(UNITS)),
    );
    const property = fc.property(
      fc.array(part, { minLength: 1, maxLength: 4 }),
      fc.constantFrom('', ' '),
      (parts, gap) => {
        const text = parts.map(([amount, space, [unit]]) => `${amount}${space}${unit}`).join(gap);
        expect(duration.parse(text)).toBe(parts.reduce((sum, [amount, , [, ms]]) => sum + amount * ms, 0));
      },
    );
    fc.assert(property, SEEDED);
  });

  it('is one that a timer can be set to, or is refused with an example', () => {
    const property = fc.property(
      soup('1', '0', '99999', '.', ',', '-', 'e', 's', 'm', 'd', 'w', ' '),
      (text) => {
        const { data, error } = duration.safeParse(`${text}1s`);
        if (error) expect(error.issues[0]?.message).toContain('such as 30s');
        else
          expect([Number.isInteger(data), data >= 1, data < 2 ** 31, /[-,ew]/.test(text)]).toEqual([
            true,
            true,
            true,
            false,
          ]);
      },
    );
    fc.assert(property, SEEDED);
  });
});

describe('a trigger', () => {
  it('of Hookline is one type in any letter case, with a colon or a dot', () => {
    const spelt = fc
      .constantFrom(...BUILT_IN_SPELLINGS)
      .chain(([spelling, type]) =>
        fc.tuple(fc.mixedCase(fc.constantFrom(spelling, spelling.replace(':', '.'))), fc.constant(type)),
      );
    const property = fc.property(spelt, ([written, type]) => {
      const file = fileOf('');
      expect([readTrigger(file, written, []), file.diagnostics]).toEqual([[type], []]);
    });
    fc.assert(property, SEEDED);
  });

  it('that is taken could match an event, and reads the same again', () => {
    const property = fc.property(
      soup('task', 'hook', 'x', ':', '.', '*', '-', ' ', '>', 'é', 'submit'),
      (written) => {
        const file = fileOf('');
        const [trigger = ''] = readTrigger(file, written, []);
        fc.pre(!file.isBroken);
        expect(trigger).toMatch(EVENT_TYPE_PATTERN);
        expect(readTrigger(file, trigger, [])).toEqual([trigger]);
      },
    );
    fc.assert(property, SEEDED);
  });
});

describe('a definition file', () => {
  const actions = [{ type: 'command', id: 'a', command: 'make {{taskId}}', retry: { attempts: 2 } }];
  const KINDS = [
    {
      text: stringify({ hooks: [{ name: 'a', trigger: 'task:submit', when: { chainId: 'x*' }, actions }] }),
      read: (file: SourceFile) => readHooks(file, new Definitions()),
    },
    {
      text: stringify({ stages: [{ name: 'a', gate: { type: 'human_approval' }, onExit: actions }] }),
      read: (file: SourceFile) => readTemplate(file, new Definitions()),
    },
  ];

  it('that is damaged anywhere gives diagnostics on its own lines, and never an exception', () => {
    const damage = fc.tuple(
      fc.nat(200),
      fc.nat(8),
      soup('\n', '  ', '- ', ': ', '[', '{', '}', '"', '&a ', '*a', '!', '#', '~', '<<: ', '\t', '1'),
    );
    const property = fc.property(
      fc.constantFrom(...KINDS),
      fc.array(damage, { minLength: 1, maxLength: 3 }),
      ({ text, read }, blows) => {
        const damaged = blows.reduce(
          (so, [at, length, by]) => so.slice(0, at) + by + so.slice(at + length),
          text,
        );
        const file = fileOf(damaged);
        read(file);
        for (const { line, message } of file.diagnostics) {
          expect(line).toBeLessThanOrEqual(damaged.split('\n').length);
          expect(message).not.toMatch(/undefined|\[object|Cannot read/);
        }
      },
    );
    fc.assert(property, { ...SEEDED, numRuns: 1000 });
  });

  it.each([
    ['hooks:\n    - HOOK', { form: 'item', indent: 4 }],
    ['# mine\n- HOOK', { form: 'item', indent: 0 }],
    ['trigger: go\nactions: [{ type: command, command: make }]', { form: 'mapping' }],
    ['hooks: [HOOK]', { form: 'json' }],
    ['HOOK', { form: 'json' }],
  ])('tells how its hook is set out in %j', (text, layout) => {
    const file = fileOf(text.replace('HOOK', JSON.stringify({ trigger: 'task:submit', actions })));
    expect(readHooks(file, new Definitions())[0]?.hook.layout).toEqual(layout);
  });

  it('holds any JSON as it was, with a BOM and CRLF too', () => {
    const leaf = fc.oneof(fc.string({ unit: 'grapheme-ascii' }), fc.integer(), fc.boolean());
    const value = fc.dictionary(fc.stringMatching(/^[a-z]{1,5}$/), fc.oneof(leaf, fc.array(leaf)), {
      noNullPrototype: true,
    });
    const property = fc.property(
      value,
      fc.constantFrom<(given: object) => string>(stringify, JSON.stringify),
      (given, write) => {
        expect(fileOf(`\ufeff${write(given).replaceAll('\n', '\r\n')}`).content).toEqual(given);
      },
    );
    fc.assert(property, SEEDED);
  });
});
