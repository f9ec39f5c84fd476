import { describe, expect, it } from '@jest/globals';
import { load } from '../../../../test/harness/definitions.js';
import { Definitions } from '../definitions.js';

const CLEAN = `hooks:
  - name: build
    trigger: task:submit
    when: { taskId: 001 }
    actions:
      - type: command
        command: |
          make
          make check
        timeout: 1m30s
        retry: { attempts: 3, backoff: 2s }
        blocking: false
`;
const hook = (name: string) =>
  `hooks: [{ name: ${name}, trigger: a:b, actions: [{ type: command, command: x }] }]`;
const withAction = (...lines: string[]) =>
  `hooks:\n  - trigger: task:submit\n    actions:\n      - ${lines.join('\n        ')}\n`;

describe('a hooks file', () => {
  it('is read into one model', async () => {
    const { hooks, said } = await load({ 'hooks.yaml': CLEAN });
    expect(said).toEqual([]);
    expect(hooks).toMatchObject([
      {
        name: 'build',
        enabled: true,
        triggers: ['task:submitted'],
        when: { taskId: ['001'] },
        actions: [
          {
            timeout: 90_000,
            retry: { attempts: 3, backoff: 2000 },
            blocking: false,
            fields: { command: 'make\nmake check' },
          },
        ],
      },
    ]);
    expect(hooks[0]?.id).toMatch(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
  });

  it.each(
    Object.entries({
      'a BOM and CRLF': `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`,
      'spaces after values': CLEAN.replace(/(:.*[^|\n])\n/g, '$1  \n').replace(
        'task:submit',
        '" task:submit "',
      ),
      'other letter case': CLEAN.replace('task:submit', 'Task:Submit')
        .replace('type: command', 'type: Command')
        .replace('false', 'No')
        .replace('1m30s', '1M30S'),
      'empty entries': `${CLEAN.replace('    actions:', '    enabled:\n    actions:\n      -')}  -\n`,
      'dotted and past-tense triggers': CLEAN.replace('task:submit', '[task.submitted, task:submit, ""]'),
      'milliseconds and words': CLEAN.replace('1m30s', '90000').replace('2s', '2 seconds'),
      anchors: `x-retry: &retry { attempts: 3, backoff: 2s }\n${CLEAN.replace('{ attempts: 3, backoff: 2s }', '*retry')}`,
    }),
  )('gives the same hooks with %s', async (_form, text) => {
    const [clean, other] = [await load({ 'hooks.yaml': CLEAN }), await load({ 'hooks.yaml': text })];
    expect(other.said).toEqual([]);
    expect(other.hooks).toEqual(clean.hooks.map((hook) => ({ ...hook, written: expect.anything() })));
  });

  it('may be an exported hook object', async () => {
    const exported = {
      id: 'not-a-uuid',
      name: 'Tell control',
      trigger: { type: 'spec-status-change', conditions: { newStatus: 'approved' } },
      action: { type: 'post_message', params: { target: 'control', content: '{feature}' } },
      createdAt: 1,
      executionCount: 4,
    };
    expect((await load({ 'hooks/a.json': JSON.stringify(exported, undefined, '\t') })).hooks).toMatchObject([
      {
        triggers: ['spec:status-changed'],
        when: { newStatus: ['approved'] },
        actions: [{ fields: { content: '{feature}' } }],
      },
    ]);
  });

  it.each(['', '# nothing yet\n', 'hooks:\n', 'hooks: []'])('may be empty: %j', async (text) => {
    expect(await load({ 'hooks.yaml': text, 'config.yaml': '# nothing\n' })).toMatchObject({
      hooks: [],
      said: [],
    });
  });
});

describe('a mistake is named with its place and its remedy', () => {
  it.each(
    [
      [
        withAction('type: spawn-agnet'),
        '4:15 unknown action type "spawn-agnet"; did you mean "spawn_agent"?',
      ],
      [withAction('type: command', 'comand: x'), '5:9 unknown key "comand"; did you mean "command"?'],
      [
        withAction('type: command', 'command: x', 'timout: 1s'),
        '6:9 unknown key "timout"; did you mean "timeout"?',
      ],
      [withAction('tpye: command', 'command: x'), '4:9 unknown key "tpye"; did you mean "type"?'],
      [withAction('type: command', 'command: x', 'timeout: soon'), '6:18 "timeout" must be a duration'],
      [
        withAction('type: command', 'command: echo {{taskID}}'),
        '5:18 unknown variable "taskID"; did you mean "taskId"?',
      ],
      [withAction('type: command', 'command: echo {{secrets.KEY}}'), '5:18 "secrets.KEY" is not declared'],
      [
        withAction('type: command', 'command: echo {{steps.later.stdout}}'),
        '5:18 unknown variable "steps.later"',
      ],
      [withAction('type: command', 'command: echo {{taskId'), '5:18 invalid template'],
      [withAction('type: command', 'command: {{taskId}}'), '5:18 a value that starts with "{{" needs quotes'],
      [withAction('type: command', 'command: {{taskId}} done'), 'a value that starts with "{{" needs quotes'],
      [withAction('type: command', 'command: x', 'type: command'), '6:9 this key is given twice'],
      [withAction('type: file_move', 'from: a'), '4:9 "to" is missing'],
      [
        withAction('type: task_transition', 'transition: aprove'),
        '5:21 "transition" cannot be "aprove"; did you mean "approve"?',
      ],
      [withAction('type: emit_event', 'eventType: execution:failed'), '5:20 "eventType" is reserved'],
      [withAction('type: custom', 'handler: ../x'), '5:18 "handler" must be the name of a file'],
      [
        CLEAN.replace('task:submit', 'task:sumbit'),
        '3:14 unknown trigger "task:sumbit"; did you mean "task:submit"?',
      ],
      [CLEAN.replace('task:submit', 'execution:*'), '3:14 "execution:*" can never match'],
      [CLEAN.replace('trigger:', 'Trigger:'), '3:5 unknown key "Trigger"; did you mean "trigger"?'],
      [CLEAN.replace('    trigger: task:submit\n', ''), '2:5 "trigger" is missing'],
      [CLEAN.replace('taskId: 001', 'taskid: 1'), '4:13 unknown variable "taskid"; did you mean "taskId"?'],
      [CLEAN.replace('    when', '   when'), '4:1 invalid YAML'],
      [CLEAN.replace('    when', '\twhen'), 'a tab cannot indent YAML'],
      [CLEAN.replace('hooks:', 'hoks:'), '1:1 unknown key "hoks"; did you mean "hooks"?'],
      [CLEAN.replace('build', 'n'.repeat(101)), '2:11 "name" is over the limit of 100 characters'],
      [
        CLEAN + CLEAN.replace('hooks:\n', ''),
        '13:11 another hook in .hookline/hooks.yaml has the name or id of "build"',
      ],
      ['hooks: [{ trigger: a:b, actions: [] }]', 'a hook needs at least one entry'],
      [
        CLEAN.replace('task:submit', 'deploy:done\n    timing: before'),
        '4:13 "before" needs a transition of a task or chain',
      ],
      [`\`\`\`yaml\n${CLEAN}\`\`\`\n`, '1:1 a Markdown code fence'],
      [CLEAN.replace('name: ', 'name:\u00a0'), '2:5 this line has a no-break space'],
      [
        withAction('type: custom', 'agentName: my.agent'),
        '5:20 "agentName" must be letters, digits and inner hyphens',
      ],
      [withAction('type: custom', 'handler: a', 'prompt: b'), '6:17 "prompt" is for an agent'],
      [
        withAction('type: agent', 'command: /a', 'cliOptions: { alowAll: true }'),
        '6:23 unknown key "alowAll"; did you mean "allowAll"?',
      ],
      [withAction('type: mcp', 'serverId: a'), '4:9 "selectedTools" is missing'],
      [
        withAction('type: mcp', 'serverId: a', 'toolName: b', 'timeout: 6m'),
        '7:18 "timeout" of mcp must be from 1s to 300s',
      ],
      ['just text', '1:1 the file must be a mapping'],
    ].map(([text = '', message = '']) => ({ text, message })),
  )('$message', async ({ text, message }) => {
    expect(await load({ 'hooks.yaml': text })).toMatchObject({
      hooks: [],
      said: [expect.stringContaining(message)],
    });
  });

  it.each([
    [
      'roles: { review: { runner: scrpt } }\nrunners: { script: { command: [x] } }',
      '1:28 unknown runner "scrpt"; did you mean "script"?',
    ],
    ['models: { m: { provider: openai, apiKey: sk-1 } }', '"apiKey" would be kept in the history'],
    ['mcpServers: { a: { args: [x] } }', 'needs "command" for stdio'],
    ['worktree: { copy: ../.env }', 'must be inside the workspace'],
    ['secrets: [HOOKLINE_TOKEN]', '1:11 "secrets" cannot start with HOOKLINE_'],
    ['limits:\n  repeats: 0', '2:12 "repeats" must be a whole number from 1 to 1000'],
    ['runners: { a: {} }', '"command" is missing'],
    ['runners: { a: { type: acp } }', '"command" is missing'],
  ])('in config.yaml: %j', async (text, message) => {
    expect((await load({ 'config.yaml': text })).said).toEqual([expect.stringContaining(message)]);
  });

  const bomb = [
    'a0: &a0 [x]',
    ...Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`).join()}]`),
  ];
  it.each([
    { message: 'limit of 1 MiB', content: `#${'x'.repeat(2 ** 20)}` },
    { message: 'save it as UTF-8', content: Buffer.from(`\ufeff${CLEAN}`, 'utf16le') },
    { message: 'alias', content: bomb.join('\n') },
    {
      message: 'aliases expand',
      content: `a: &a ${'x'.repeat(500_000)}\nb: [${Array(5000).fill('*a').join()}]`,
    },
    { message: 'nests deeper', content: 'hooks: &loop [*loop]' },
    { message: 'limit of 10000 hooks', content: `hooks: [${Array(10_001).fill('{}').join()}]` },
  ])('past a limit: $message', async ({ message, content }) => {
    expect((await load({ 'hooks.yaml': content })).said).toEqual([expect.stringContaining(message)]);
  });

  it.each(
    [
      [withAction('type: emit_event', 'eventType: task:completed'), 'Hookline emits task:completed itself'],
      [withAction('type: spawn_agent', 'role: review'), 'set roles.review.runner'],
      [withAction('type: custom', 'agentId: local:absent'), 'add .github/agents/absent.agent.md'],
      [
        withAction('type: agent', 'command: /a', 'runner: codex', 'cliOptions: { temperature: 0.7 }'),
        'no agent CLI has a flag for temperature',
      ],
      [withAction('type: custom', 'handler: absent'), 'add .hookline/handlers/absent.mjs'],
      [withAction('type: command', 'command: echo {{ticket}}'), 'unknown variable "ticket"'],
      [CLEAN.replace('task:submit', 'task:escalated'), 'Hookline never emits "task:escalated"'],
    ].map(([text = '', message = '']) => ({ text, message })),
  )('only as a warning: $message', async ({ text, message }) => {
    const { hooks, diagnostics } = await load({ 'hooks.yaml': text });
    expect(hooks).toHaveLength(1);
    expect(diagnostics).toMatchObject([{ severity: 'warning', message: expect.stringContaining(message) }]);
  });
});

it('finds agents by the names of their files, however their front matter is written', async () => {
  const { agents, said } = await load({
    '../.github/agents/speckit.plan.agent.md':
      '\ufeff---\r\nname: "The Planner"\r\ndescription: >\r\n  Plans\r\n  things\r\nhandoffs: [\r\n---\r\nBody',
    '../.github/agents/README.md': 'Not an agent',
    '../.claude/agents/bare.md': 'No front matter',
    '../.claude/agents/loose.md': '---\ndescription: shadowed\n---\n',
    'agents/loose.md': '---\nDescription: Use when: the user says "go"\n---\n',
    'agents/binary.md': Buffer.from([0xff, 0xfe, 0]),
  });
  expect(agents).toMatchObject([
    { name: 'bare', description: undefined },
    { name: 'loose', description: 'Use when: the user says "go"' },
    { name: 'speckit.plan', displayName: 'The Planner', description: 'Plans things' },
  ]);
  expect(said).toEqual([expect.stringContaining('agents/binary.md:1:1 warning: this agent is left out')]);
});

it("finds agents in each CLI's folder and its subfolders, and warns of those that it leaves out", async () => {
  const named = (name: string) => `---\nname: ${name}\n---\n`;
  const { agents, said } = await load({
    '../.claude/agents/top.md': named('lead'),
    '../.claude/agents/api/reviewer.md': named('api-reviewer'),
    '../.claude/agents/web/a/b/c/reviewer.md': named('web-reviewer'),
    '../.claude/agents/web/twin.md': named('top'),
    '../.claude/agents/web/notes.md': 'Notes',
    '../.claude/worktrees/x/.claude/agents/copy.md': named('copy'),
    '../.github/agents/team/triage.agent.md': named('Triage Bot'),
    '../.gemini/agents/g.md': named('scout'),
    '../.gemini/agents/_off.md': named('off'),
    '../.codex/agents/broken.toml': 'name = "a"\nname = b',
    '../.codex/agents/c.toml': `name = 'mapper' # short\r\ndeveloper_instructions = """\nname = "no"\n[x]"""\ndescription = "Caf\\u00e9 \\"maps\\""\n[mcp]\nname = "no"`,
    'hooks.yaml': withAction('type: custom', 'agentId: local:lead'),
  });
  expect(agents.map(({ name }) => name).join()).toBe('api-reviewer,mapper,scout,top,triage,web-reviewer');
  expect(agents[1]?.description).toBe('Café "maps"');
  expect(said.filter((line) => !line.includes('has no runner'))).toEqual([
    expect.stringMatching(/notes.md.*left out: it has no name/),
    expect.stringMatching(/twin.md.*left out: .claude\/agents\/top.md also has the name "top"/),
    expect.stringMatching(/broken.toml.*left out: line 2 is not valid TOML/),
  ]);
});

describe('an edit', () => {
  it('that breaks a file keeps its last good version, and disables no other', async () => {
    const inForce = new Definitions();
    await load({ 'hooks.yaml': hook('a'), 'hooks/b.yml': hook('b'), 'config.yaml': 'secrets: KEY' }, inForce);
    const edited = await load(
      { 'hooks.yaml': 'hooks: [', 'hooks/b.yml': hook('c'), 'config.yaml': 'secrest: []' },
      inForce,
    );
    expect(edited).toMatchObject({ names: ['a', 'c'], config: { secrets: ['KEY'] } });
  });

  it('that takes the name of a hook in another file is the one refused', async () => {
    const inForce = new Definitions();
    await load({ 'hooks/b.yml': hook('b') }, inForce);
    expect(await load({ 'hooks.yaml': hook('b'), 'hooks/b.yml': hook('b') }, inForce)).toMatchObject({
      hooks: [{ file: '.hookline/hooks/b.yml' }],
      said: [expect.stringMatching(/^hooks.yaml.*rename one/)],
    });
  });

  it('that moves a hook to another file keeps its id, and one that changes nothing records nothing', async () => {
    const inForce = new Definitions();
    const [before] = (await load({ 'hooks.yaml': hook('a') }, inForce)).hooks;
    const moved = { 'hooks.yaml': '', 'hooks/a.yaml': hook('a') };
    expect((await load(moved, inForce)).facts).toMatchObject([
      { type: 'hook:defined', data: { hook: { id: before?.id } } },
    ]);
    expect((await load(moved, inForce)).facts).toEqual([]);
  });
});

it.each([
  ['{ command: [/opt/gemini] }', { type: 'gemini', command: ['/opt/gemini'] }],
  ['{ type: command, command: [gemini, --yolo] }', { type: 'command', command: ['gemini', '--yolo'] }],
  ['{ type: codex }', { type: 'codex', command: ['codex'] }],
  ['{ env: { GEMINI_MODEL: pro } }', { type: 'gemini', command: ['gemini'] }],
  ['{ type: gemini, command: [npx, gemini] }', { type: 'gemini', command: ['npx', 'gemini'] }],
])('a runner named gemini that is %s is %j', async (written, runner) => {
  const { config } = await load({ 'config.yaml': `runners: { gemini: ${written} }` });
  expect(config.runners.gemini).toMatchObject(runner);
});
