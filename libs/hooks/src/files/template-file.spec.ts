import { expect, it } from '@jest/globals';
import { load } from '../../../../test/harness/definitions.js';
import { Definitions } from '../definitions.js';

const CLEAN = `name: ship
stages:
  - name: plan
    type: design
    roleId: orchestration
    initPrompt: Plan {{requestId}} for {{domain}}{{#if ticket}}, ticket {{ticket}}{{/if}}.
    gate:
      type: human_approval
      agentTriggered: true
      options: [{ label: Drop, action: discard }]
    onEnter:
      - { type: file_move, from: "todo/{{requestId}}.md", to: doing/ }
  - name: check
    gate: { type: verification_pass, commands: [make, "make test {{chainIds}}"] }
  - name: wrap-up
`;
const CONFIG = { 'config.yaml': '{ defaultRunner: r, runners: { r: { command: [cat] } } }' };
const loadTemplate = (text: string, inForce?: Definitions) =>
  load({ ...CONFIG, 'workflows/ship.yaml': text }, inForce);

it('reads stages, gates, and the variables that a start must give', async () => {
  const { templates, said } = await loadTemplate(CLEAN);
  expect(said).toEqual([]);
  expect(templates).toMatchObject([
    {
      needs: ['requestId', 'domain'],
      variables: ['domain', 'ticket'],
      stages: [
        {
          role: 'orchestrator',
          hooks: { onEnter: { name: 'ship/plan.onEnter' }, agent: { actions: [{ type: 'spawn_agent' }] } },
        },
        { hooks: { verification: { actions: [{ fields: { command: 'make' } }, { type: 'command' }] } } },
        { gate: { type: 'auto' }, hooks: {} },
      ],
    },
  ]);
});

it.each(
  Object.entries({
    'a BOM and CRLF': `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`,
    'hooks under "hooks"': CLEAN.replace('    onEnter:\n      -', '    hooks:\n      onEnter:\n      -'),
    'other spellings': CLEAN.replace('roleId: orchestration', 'role: Orchestrator').replace(
      'human_approval',
      'Human-Approval',
    ),
    'bookkeeping, and no name': CLEAN.replace('name: ship', 'builtin: false\ncreatedAt: 2030-01-01'),
    'empty entries': `${CLEAN.replace('make,', 'make, "",')}    gate:\n    onExit:\n  -\n`,
    'a gate as one word': `${CLEAN}    gate: auto\n`,
  }),
)('gives the same template with %s', async (_form, text) => {
  const [clean, other] = [await loadTemplate(CLEAN), await loadTemplate(text)];
  expect([other.said, other.templates]).toEqual([[], clean.templates]);
});

it.each([
  [
    'human_approval',
    'human_aproval',
    '8:13 "type" cannot be "human_aproval"; did you mean "human_approval"?',
  ],
  ['human_approval', 'vote', '8:13 "type" cannot be "vote"; expected one of: auto,'],
  ['agentTriggered: true', 'commands: [x]', '9:7 unknown key "commands"'],
  ['action: discard', 'action: drop', '10:40 "action" cannot be "drop"'],
  ['file_move', 'teleport', '12:17 unknown action type "teleport"'],
  ['onEnter', 'onEntr', '11:5 unknown key "onEntr"; did you mean "onEnter"?'],
  ['[make, "make test {{chainIds}}"]', '[]', '14:48 "commands" needs at least one command'],
  ['{{chainIds}}', '{{chainIds', '14:55 invalid template'],
  ['{{domain}}', '{{domain', '6:17 invalid template'],
  ['name: wrap-up', 'name: Check', '15:11 another stage has the name "Check"'],
  ['stages:', 'stage:', '2:1 unknown key "stage"; did you mean "stages"?'],
])('names the place and cause when %s is %s', async (right, wrong, message) => {
  expect(await loadTemplate(CLEAN.replace(right, wrong))).toMatchObject({
    templates: [],
    said: [expect.stringContaining(`workflows/ship.yaml:${message}`)],
  });
});

it('keeps the last good version of a broken template', async () => {
  const inForce = new Definitions();
  await loadTemplate(CLEAN, inForce);
  expect((await loadTemplate('stages: []', inForce)).templates).toMatchObject([{ stages: { length: 3 } }]);
});

it("reads Choragen's templates and system prompts, under Hookline's own", async () => {
  const { templates, config, said } = await load({
    'config.yaml': 'roles: { review: { prompt: Look. } }',
    'workflows/a.yaml': 'stages: [{ name: ours }]',
    '../.choragen/workflow-templates/a.yaml': 'stages: [{ name: theirs }]',
    '../.choragen/workflow-templates/b.yaml': 'stages: [{ name: theirs }]',
    '../.choragen/workflow-templates/index.yaml': 'templates: [a, b]',
    '../.choragen/roles/index.yaml': 'roles: [{ id: Review, toolIds: [x], systemPrompt: "Use {{braces}}" }]',
  });
  expect(said).toEqual([]);
  expect(templates.map(({ name, stages }) => `${name} ${stages[0]?.name}`)).toEqual(['a ours', 'b theirs']);
  expect(config.roles.review).toMatchObject({ prompt: 'Look.', systemPrompt: 'Use {{braces}}' });
});
