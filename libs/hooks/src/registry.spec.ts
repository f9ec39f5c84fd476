import { describe, expect, it } from '@jest/globals';
import { describeChange, describeImport } from '#sdk/wording';
import { load } from '../../../test/harness/definitions.js';
import type { DefinitionFact, HooklineEvent } from '#contracts';
import { changesOf } from './changes.js';
import { failedCondition } from './conditions.js';
import { Definitions } from './definitions.js';
import { exported, Registry } from './registry.js';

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
      hook({ name: 'filed', trigger: 'stop' }),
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

describe('a change that names a version', () => {
  it('is refused once the hook has another, so that it cannot switch a disabled hook back on', () => {
    const registry = new Registry(new Definitions());
    const { id } = registry.create(hook({ name: 'a' })).hook;
    registry.edit('a', { enabled: false }, 1);
    expect(() => registry.edit('a', { enabled: true }, 1)).toThrow('"a" is at version 2, not 1');
    expect(() => registry.remove('a', 1)).toThrow('is at version 2');
    expect(registry.facts).toHaveLength(2);
    registry.remove('a', 2);
    expect(() => registry.edit(id, {}, 2)).toThrow('hook "a" has been removed');
  });
});

describe('a name', () => {
  const used = () => {
    const definitions = new Definitions();
    const registry = new Registry(definitions);
    const [live, renamed, deleted] = ['live', 'was', 'gone'].map(
      (name) => registry.create(hook({ name })).hook,
    );
    registry.edit('was', { name: 'is' });
    registry.remove('gone');
    return { definitions, registry: new Registry(definitions), live, renamed, deleted };
  };
  const draft = (name: string) => new Registry(new Definitions()).create(hook({ name })).hook;
  const check = (name: string) => used().registry.checkName({ ...draft(name), written: { name } });

  it('is checked before a new hook takes it', () => {
    expect(['live', 'was', 'gone', 'fresh'].map(check)).toEqual([
      { severity: 'error', message: 'hook "live" has that name or id' },
      { severity: 'warning', message: expect.stringMatching(/^hook "is" once had this name/) },
      { severity: 'warning', message: expect.stringMatching(/^a deleted hook once had this name/) },
      undefined,
    ]);
  });

  it('is not shared by a new hook that has an id of its own', () => {
    expect(() => used().registry.create(hook({ name: 'live', id: UUID }))).toThrow('has that name or id');
  });

  it("brings none of a deleted hook's history, but its id does", () => {
    const { registry, deleted } = used();
    expect(registry.create(hook({ name: 'gone' })).hook.id).not.toBe(deleted?.id);
    expect(registry.create(hook({ name: 'back', id: deleted?.id })).hook.id).toBe(deleted?.id);
    expect(registry.facts).toMatchObject([{ data: { version: 1 } }, { data: { version: 2 } }]);
  });

  it('in a file takes over the hook that has it now, and not one that had it', async () => {
    const { definitions, registry, renamed } = used();
    const { id } = registry.create(hook({ name: 'gone' })).hook;
    const files = { 'hooks.json': JSON.stringify([hook({ name: 'was' }), hook({ name: 'gone' })]) };
    const { hooks } = await load(files, definitions);
    expect(hooks[1]?.id).toBe(id);
    expect(definitions.hooks.get(renamed?.id ?? '')?.name).toBe('is');

    new Registry(definitions).remove('is');
    await load({}, definitions);
    expect((await load(files, definitions)).hooks).toEqual(hooks);
  });
});

describe('an import', () => {
  const withHook = (definition: object) => {
    const registry = new Registry(new Definitions());
    return { registry, saved: registry.create(hook(definition)).hook };
  };

  it('erases no hook that shares an id with an entry only because both once had one name', () => {
    const entry = exported(withHook({ name: 'notify' }).registry.edit('notify', { name: 'alert' }).hook);
    const { registry } = withHook({ name: 'notify', trigger: 'other' });
    expect(registry.import([entry])[0]?.errors[0]).toContain('its id is that of hook "notify"');
    expect(registry.import([{ ...entry, id: undefined }])).toMatchObject([{ result: 'created' }]);
    expect(registry.find('notify').triggers).toEqual(['other']);
  });

  it('renames a hook that was given its id, and says so', () => {
    const { registry } = withHook({ name: 'a', id: UUID });
    expect(registry.import([hook({ name: 'b', id: UUID })])).toMatchObject([
      { result: 'updated', warnings: ['it replaces hook "a", which had its id'] },
    ]);
  });

  it('gives no two hooks one name', () => {
    const { registry, saved } = withHook({ name: 'a' });
    expect(registry.import([hook({ name: 'a', id: UUID })])[0]?.errors[0]).toContain(
      'another id is named "a"',
    );
    expect(registry.import([hook({ name: 'a', trigger: 'stop' })])).toMatchObject([
      { result: 'updated', id: saved.id },
    ]);
  });

  it("leaves unchanged what equals a file's hook, switched off or not, and says that it imported nothing", async () => {
    const definitions = new Definitions();
    const entries = ['a', 'b', 'c'].map((name) => hook({ name }));
    await load({ 'hooks.json': JSON.stringify(entries) }, definitions);
    const registry = new Registry(definitions);
    const switchedOff = exported({ ...registry.edit('b', { enabled: false }).hook, enabled: false });
    const items = registry.import([entries[0], switchedOff, hook({ name: 'c', when: { x: 1 } })]);
    expect(describeImport(items)).toBe('Nothing imported: 2 unchanged, 1 refused');
    expect(items[2]?.errors[0]).toContain('give the entry another name');
  });
});

describe("a hook's changes", () => {
  it('say which version disabled or enabled it', () => {
    const registry = new Registry(new Definitions());
    registry.create(hook({ name: 'a' }));
    for (const patch of [{ enabled: false }, { trigger: 'stop' }, { enabled: true }])
      registry.edit('a', patch);
    registry.remove('a');
    expect(changesOf(registry.facts as HooklineEvent<DefinitionFact>[]).map(describeChange)).toEqual([
      'version 1',
      'version 2, disabled',
      'version 3',
      'version 4, enabled',
      'removed',
    ]);
  });
});

describe('an exported hook', () => {
  it('has $name converted for known variables, except in a shell command', async () => {
    const entry = (name: string, action: object) => ({ name, trigger: 'go', action });
    const { hooks } = await load({
      'hooks.json': JSON.stringify([
        entry('a', { type: 'agent', parameters: { command: '$specId.$user $HOME $branches \\$user $5' } }),
        entry('b', { type: 'command', params: { command: 'echo $user' } }),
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
