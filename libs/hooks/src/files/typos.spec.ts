import { describe, expect, it } from '@jest/globals';
import { load } from '../../../../test/harness/definitions.js';
import { SourceFile } from './source-file.js';

const hook = (head: string, action = '{ type: command, command: make }') =>
  `${head}\nactions:\n  - ${action}\n`;
const onSubmit = (action: string) => hook('trigger: task:submit', action);
const when = (condition: string, trigger = 'task:submit') =>
  hook(`trigger: ${trigger}\nwhen:\n  ${condition}`);

it('keeps a "!" that YAML would take for a tag', async () => {
  const { hooks, said } = await load({
    'hooks.yaml': hook(
      'trigger: task:submit\nwhen:\n  chainId: !login',
      'type: command\n    command: ! grep -q SECRET leak.txt',
    ),
  });
  expect(said).toEqual([]);
  expect(hooks).toMatchObject([
    { when: { chainId: ['!login'] }, actions: [{ fields: { command: '! grep -q SECRET leak.txt' } }] },
  ]);
});

describe('a hook that would not do what it seems to', () => {
  it.each([
    ['"task.status" is never "in-reveiw"; did you mean "in-review"?', when('task.status: in-reveiw')],
    ['"chainId" is never "c, d"', when('chainId: c, d')],
    ['curly quotes', when('task.title: “Log in”')],
    ['no condition can see it', when("task.worktree: '*'")],
    ['write "src/*.js"', when(String.raw`fileName: src\*.js`, 'file:changed')],
    ['write "docs/sub"', onSubmit(String.raw`{ type: command, command: make, cwd: docs\sub }`)],
    ['did you mean "task:submit"?', hook('trigger: onSubmit')],
    ['did you mean "git:commit"?', hook('trigger: post-commit')],
    ['write {{taskId}}', onSubmit("{ type: command, command: 'echo {taskId}' }")],
    ['write only {{name}}', onSubmit("{ type: command, command: 'echo ${{ taskId }}' }")],
    ['did you mean {feature}?', onSubmit("{ type: post_message, target: control, content: '{featur}' }")],
    ['did you mean "control"?', onSubmit('{ type: post_message, target: contrl, content: hi }')],
    ['did you mean "review"?', onSubmit('{ type: spawn_agent, role: reveiw }')],
    ['write 30s or 30ms', onSubmit('{ type: command, command: make, timeout: 30 }')],
    ['nothing reads this prompt', onSubmit('{ type: mcp, serverId: a, toolName: b, prompt: File it }')],
  ])('loads, with the warning: %s', async (message, text) => {
    const { hooks, said } = await load({ 'hooks.yaml': text, 'config.yaml': 'roles: { review: {} }' });
    expect(said).toEqual([expect.stringContaining(message)]);
    expect(hooks).toHaveLength(1);
  });

  it.each([
    when('task.status: In_Review'),
    when('task.status: todo', 'my:event').replace('todo', 'open'),
    hook('trigger: deploy'),
    onSubmit(`{ type: command, command: 'echo \${BRANCH} \${branch} {a,b} "\${{taskId}}"' }`),
  ])('is not suspected in %j', async (text) => {
    expect((await load({ 'hooks.yaml': text })).said).toEqual([]);
  });
});

it.each([
  ['such as { type: command, command: npm test }', onSubmit('npm test')],
  ['put a space after the colon in "type:command"', onSubmit('{type:command, command:x}')],
  ['check its indentation', onSubmit('type: command\n    command: make\n    timing: before')],
  ['2:1 unknown key "triger"; did you mean "trigger"?', hook('name: a\ntriger: task:submit')],
  ['1:1 unknown key "on"; did you mean "trigger"?', hook('on: task:submit')],
  ['unknown key "hook"; did you mean "hooks"?', 'hook: []'],
  ['4:27 a value that holds a colon', onSubmit('type: post_message\n    content: Review needed: {{taskId}}')],
  ['3:22 a value that holds a colon', onSubmit('{ content: Review: {{taskId}} }')],
  ['4:1 invalid JSON', '[\n{"name": "a",\n"trigger": "go"\n"actions": []}]'],
  ['no-break space', 'hooks:\n\u00a0\u00a0- trigger: task:submit\n'],
  ['write "/" in a path', onSubmit(String.raw`{ type: command, command: make, cwd: "docs\sub" }`)],
  ['2:1 this is an unfinished merge', 'hooks:\n<<<<<<< HEAD\n  - a: 1\n=======\n  - a: 2\n>>>>>>> other\n'],
  ['3:13 no anchor "&.md"', when('fileName: *.md', 'file:changed')],
])('refuses a file with: %s', async (message, text) => {
  const { hooks, said } = await load({ 'hooks.yaml': text });
  expect(said[0]).toContain(message);
  expect(hooks).toEqual([]);
});

it('says that JSON is cut off, wherever that happens', () => {
  const json = JSON.stringify([{ name: 'a b', enabled: true, actions: [{ type: 'command' }] }], undefined, 2);
  for (let end = json.indexOf('name'); end < json.length; end++) {
    const text = json.slice(0, end);
    expect(new SourceFile('', Buffer.from(text)).diagnostics).toMatchObject([
      { line: text.trimEnd().split('\n').length, message: expect.stringContaining('may be cut off') },
    ]);
  }
});

it('refuses a gate whose type is indented wrongly', async () => {
  const { templates, said } = await load({
    'workflows/w.yaml': 'stages:\n  - name: a\n    gate:\n    type: human_approval\n',
  });
  expect(said).toEqual([expect.stringMatching(/^workflows\/w.yaml:4:5 this stage has no gate/)]);
  expect(templates).toEqual([]);
});

it('names the files that look like definitions and are not read', async () => {
  const strays = ['config.json', 'hook.yaml', 'hooks.yaml.txt', 'hooks/sub/a.yaml', 'workflow/a.yaml'];
  const { said } = await load(
    Object.fromEntries(
      [...strays, 'notes.txt', 'schema/hooks.json', 'hooks/README.md'].map((name) => [name, '']),
    ),
  );
  expect(said).toEqual(
    strays.map((name) => expect.stringContaining(`${name}:1:1 warning: this file is not read`)),
  );
});

describe('aliases', () => {
  const bomb = (level: (aliases: string) => string) =>
    Array.from(
      { length: 30 },
      (_, n) => `x-${n + 1}: &a${n + 1} ${level(Array(9).fill(`*a${n}`).join(', '))}`,
    ).join('\n');

  it.each([
    ['lists', bomb((aliases) => `[${aliases}]`)],
    ['merges', bomb((aliases) => `{ <<: [${aliases}] }`)],
  ])('that multiply through %s are refused, in every kind of file', async (_how, text) => {
    const files = ['config.yaml', 'hooks.yaml', 'workflows/w.yaml'];
    const { said } = await load(
      Object.fromEntries(files.map((name) => [name, `x-0: &a0 { lol: lol }\n${text}`])),
    );
    expect(said).toEqual(files.map((name) => `${name}:1:1 its aliases expand past the limit of 8 MiB`));
  });

  it('may be many', async () => {
    const pairs = Array.from({ length: 11_000 }, (_, n) => `x-${n}: *same`).join('\n');
    const { hooks, said } = await load({
      'hooks.yaml': `x-a: &same { type: command }\n${pairs}\nhooks: [{ trigger: a:b, actions: [{ <<: *same, command: make }] }]`,
    });
    expect(said).toEqual([]);
    expect(hooks[0]?.actions).toMatchObject([{ type: 'command', fields: { command: 'make' } }]);
  });
});
