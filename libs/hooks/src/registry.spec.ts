import { describe, expect, it } from '@jest/globals';
import { load } from '../../../test/harness/definitions.js';
import { failedCondition } from './conditions.js';
import { Definitions } from './definitions.js';
import { Registry } from './registry.js';

const hook = (more: object = {}) => ({
  trigger: 'go',
  actions: [{ type: 'command', command: 'true' }],
  ...more,
});
const UUID = '9b2f1c1e-8a53-4f0e-9d47-0c6f3a1b2c3d';

describe('the registry', () => {
  it('keeps a version 4 UUID, replaces any other id, and gives a name to a hook with none', () => {
    const registry = new Registry(new Definitions());
    expect(registry.create(hook({ name: 'a', id: UUID.toUpperCase() })).hook.id).toBe(UUID);
    expect(registry.create(hook({ name: 'b', id: 'abc-123' })).hook.id).toMatch(/^.{14}4.{21}$/);
    expect([registry.create(hook()).hook.name, registry.create(hook()).hook.name]).toEqual([
      'on-go',
      'on-go-2',
    ]);
  });

  it.each([
    [{ name: 'taken' }, 'hook "taken" has that name or id'],
    [{ name: 'n'.repeat(101) }, 'over the limit of 100 characters'],
    [{ description: 'x'.repeat(300_000) }, 'over the limit of 256 KiB'],
    [{ trigger: 'task:submit', timing: 'before', debounce: '1s' }, 'a guard cannot be debounced'],
    [{ trigger: 'task:submit', concurrency: { key: '{{taskID}}' } }, 'did you mean "taskId"?'],
    [{ concurrency: 0 }, '"limit" must be a whole number from 1'],
    [{ trigger: { agent: 'speckit' } }, '"operation" is missing'],
    [{ actions: [{ type: 'git', operation: 'tag' }] }, '"tagName" is needed for tag'],
    [{ actions: [{ type: 'git', operation: 'pull', into: 'main' }] }, '"into" has no meaning for pull'],
  ])('refuses a faulty hook, and records nothing (%#)', (fault, message) => {
    const registry = new Registry(new Definitions());
    registry.create(hook({ name: 'taken' }));
    expect(() => registry.create(hook(fault))).toThrow(message);
    expect(registry.facts).toHaveLength(1);
  });

  it("lets a new hook take a renamed one's name, but not its id", () => {
    const registry = new Registry(new Definitions());
    const { id } = registry.create(hook({ name: 'a', when: { x: 1 } })).hook;
    expect(registry.edit('a', { name: 'b', when: null }).hook).toMatchObject({ id, when: {} });
    expect(registry.create(hook({ name: 'a' })).hook.id).not.toBe(id);
  });

  it("lets no import replace a file's hook, or an earlier entry", async () => {
    const definitions = new Definitions();
    await load({ 'hooks.json': JSON.stringify(hook({ name: 'filed', enabled: false })) }, definitions);
    const registry = new Registry(definitions);
    const results = registry.import([
      hook({ name: 'filed' }),
      null,
      'text',
      hook({ name: 'a' }),
      hook({ name: 'a' }),
    ]);
    expect(results.map(({ index, result }) => `${index} ${result}`)).toEqual([
      '0 refused',
      '2 refused',
      '3 created',
      '4 refused',
    ]);
    expect(() => registry.edit('filed', { enabled: true })).toThrow(
      'has "enabled: false" in .hookline/hooks.json',
    );
  });

  it('hands a hook over to a file that names it, with its id and its version history', async () => {
    const definitions = new Definitions();
    const { id } = new Registry(definitions).create(hook({ name: 'a' })).hook;
    const { facts } = await load({ 'hooks.json': JSON.stringify(hook({ name: 'a' })) }, definitions);
    expect(facts).toMatchObject([{ data: { version: 2, hook: { id, file: '.hookline/hooks.json' } } }]);
  });
});

describe('an exported hook', () => {
  it('has $name converted for known variables, except in a shell command', async () => {
    const exported = (name: string, action: object) => ({ name, trigger: 'go', action });
    const { hooks } = await load({
      'hooks.json': JSON.stringify([
        exported('a', { type: 'agent', parameters: { command: '$specId.$user $HOME $branches \\$user $5' } }),
        exported('b', { type: 'command', params: { command: 'echo $user' } }),
      ]),
    });
    expect(hooks.map(({ actions }) => actions[0]?.fields.command)).toEqual([
      '{{specId}}.{{user}} $HOME $branches \\$user $5',
      'echo $user',
    ]);
  });
});

describe('a condition', () => {
  it.each([
    ['newStatus', 'Ready for Review', 'readyForReview', true],
    ['newStatus', 'Ready*', 'ready-for-review', true],
    ['oldStatus', '!In Review', 'in-review', false],
    ['operation', 'Committed', 'commit', true],
    ['operation', 'push', 'commit', false],
    ['fileName', '*.md', 'docs/a.md', true],
    ['fileName', './a.md', 'docs/a.md', false],
    ['title', 'Draft', 'draft', false],
  ])('%s: %s against %s is %s', (name, pattern, value, holds) => {
    expect(failedCondition({ [name]: [pattern] }, { [name]: value }) === undefined).toBe(holds);
  });
});
