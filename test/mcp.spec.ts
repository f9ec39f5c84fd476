import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import type { Receipt } from '#engine/api';
import { PACKAGE_DIR } from '#workspace';
import { FakeModels } from './harness/fake-models.js';
import { RUNS_SLOW_TESTS } from './harness/full-run.js';
import { inEachMode } from './harness/in-each-mode.js';
import { Program } from './harness/program.js';
import { freePort } from './harness/servers.js';
import { until } from './harness/until.js';

const serverOf = (name: string) =>
  join(PACKAGE_DIR, `node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);
const EVERYTHING = serverOf('everything');

/** A real server whose tool says how many calls are in it at once, and which dies on request. */
const COUNTER = `
import { existsSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
const from = (path) => import(${JSON.stringify(join(PACKAGE_DIR, 'node_modules/@modelcontextprotocol/server/dist/'))} + path);
const [{ McpServer }, { StdioServerTransport }] = await Promise.all([from('index.mjs'), from('stdio.mjs')]);
const server = new McpServer({ name: 'counter', version: '1' });
let inside = 0;
server.registerTool('hold', {}, async () => {
  const seen = ++inside;
  writeFileSync('inside', String(seen));
  while (!existsSync('open')) await sleep(20);
  inside--;
  return { content: [{ type: 'text', text: seen + ' ' + process.pid }] };
});
server.registerTool('die', {}, () => process.stderr.write('out of cheese\\n', () => process.exit(1)) && new Promise(() => {}));
await server.connect(new StdioServerTransport());
`;

const mcp = (trigger: string, fields: object) => ({
  trigger,
  actions: [{ type: 'mcp', timeout: '2m', ...fields }],
});
const tool = (serverId: string, toolName: string) => ({ serverId, toolName });
const HOOKS = [
  {
    trigger: 'mcp:sum',
    action: {
      type: 'mcp',
      params: {
        ...{ modelId: '', prompt: '', timeout: 60_000 },
        selectedTools: [
          { ...tool('everything', 'echo'), serverName: 'Everything', toolDisplayName: 'Echo' },
          tool('everything', 'get-sum'),
        ],
        parameterMappings: [
          { toolParam: 'a', source: 'literal', value: '40' },
          { toolParam: 'b', source: 'context', value: 'n' },
          { toolParam: 'message', source: 'literal', value: '{{not a template' },
        ],
      },
    },
  },
  {
    trigger: 'mcp:write',
    actions: [
      {
        type: 'mcp',
        timeout: '1m',
        ...tool('files', 'write_file'),
        arguments: { path: '{{path}}', content: '{{n}}' },
      },
      { type: 'mcp', id: 'read', ...tool('files', 'read_text_file'), arguments: { path: '{{path}}' } },
      { type: 'post_message', target: 'control', content: '{{steps.read.text}}/{{steps.read.data.content}}' },
    ],
  },
  mcp('mcp:env', tool('everything', 'get-env')),
  mcp('mcp:resource', {
    ...tool('everything', 'get-resource-reference'),
    arguments: { resourceType: 'Text', resourceId: 1 },
  }),
  mcp('mcp:remote', { ...tool('remote', 'echo'), arguments: { message: 'far' } }),
  mcp('mcp:slow', {
    ...tool('everything', 'trigger-long-running-operation'),
    arguments: { duration: 90, steps: 1 },
  }),
  mcp('mcp:hold', tool('counter', 'hold')),
  mcp('mcp:die', tool('counter', 'die')),
  mcp('bad:stray', { ...tool('everything', 'echo'), arguments: { mesage: 'x' } }),
  mcp('bad:type', { ...tool('everything', 'get-sum'), arguments: { a: 'one', b: 2 } }),
  mcp('bad:tool', tool('everything', 'get-summ')),
  mcp('bad:server', tool('evrything', 'echo')),
  mcp('bad:program', tool('absent', 'echo')),
  mcp('bad:variable', tool('needy', 'echo')),
  ...['anthropic', 'openai', 'local'].map((modelId) =>
    mcp(`loop:${modelId}`, {
      modelId,
      prompt: 'Add {{n}} to it.',
      maxSteps: 3,
      temperature: 0.5,
      selectedTools: [tool('everything', 'get-sum')],
      arguments: { a: 40 },
    }),
  ),
];

const files = {
  '.hookline/hooks.json': JSON.stringify(HOOKS),
  '.mcp.json': JSON.stringify({
    mcpServers: {
      everything: {
        command: 'node',
        args: [EVERYTHING],
        env: { GIVEN: '${KEY}', OTHER: '${UNSET:-fallback}' },
        tools: ['*'],
      },
      absent: { command: 'no-such-server' },
      needy: { command: 'node', env: { A: '${UNSET}' } },
    },
  }),
  '.vscode/mcp.json': `\ufeff{ // as VS Code writes it\r\n "servers": { "files": { "type": "stdio", "command": "node", "args": [${JSON.stringify(serverOf('filesystem'))}, "\${workspaceFolder}/notes"], }, }, "inputs": [] }`,
  'notes/.keep': '',
  'counter.mjs': COUNTER,
};

inEachMode(
  { quickly: 'embedded', files, env: { KEY: 'sk-very-secret', OPENAI_API_KEY: 'sk-usual' } },
  (hookline) => {
    const { repo } = hookline;
    const models = new FakeModels();
    const action = async (type: string, data = {}) =>
      (await hookline.fire(type, { n: 2, ...data })).actions[0];
    let remote: Program;
    let slow: Receipt | undefined;

    beforeAll(async () => {
      const [port, baseUrl] = [await freePort(), await models.start()];
      remote = new Program('server-everything', [process.execPath, EVERYTHING, 'streamableHttp'], {
        env: { PORT: String(port) },
      });
      await remote.says(/listening/);
      const config = {
        secrets: ['KEY'],
        limits: { mcpCalls: 3 },
        mcpServers: {
          remote: { url: `http://127.0.0.1:${port}/mcp` },
          counter: { command: 'node', args: ['counter.mjs'] },
        },
        models: {
          anthropic: { provider: 'anthropic', model: 'claude-haiku-4-5', baseUrl, apiKey: '{{secrets.KEY}}' },
          openai: { provider: 'openai', model: 'gpt-4o', baseUrl },
          local: { provider: 'openai-compatible', baseUrl },
        },
      };
      await hookline.define('config.yaml', JSON.stringify(config));
      // It takes a minute and a half, so it runs beside the other tests, and in one mode.
      if (hookline.mode === 'embedded' && RUNS_SLOW_TESTS)
        slow = await hookline.api.emit({ type: 'mcp:slow' });
    });
    afterAll(async () => {
      models.stop();
      await remote.stop('SIGKILL');
    });

    it('calls each selected tool with the parameters that it has, as the types of its schema', async () => {
      expect((await action('mcp:sum'))?.output).toMatchObject({
        text: 'The sum of 40 and 2 is 42.',
        calls: [{ tool: 'echo', text: 'Echo: {{not a template' }, { tool: 'get-sum' }],
      });
    });

    it("writes and reads a file through a server of VS Code's, and fails on the tool's own error", async () => {
      expect(await hookline.fire('mcp:write', { path: repo.path('notes/a.txt'), n: 7 })).toMatchObject({
        status: 'succeeded',
      });
      expect((await hookline.api.messages.list('control')).items).toMatchObject([{ content: '7/7' }]);
      expect((await action('mcp:write', { path: repo.path('outside.txt') }))?.error).toMatch(
        /files\/write_file reported an error: .*outside allowed/,
      );
    });

    it("gives a server its own variables and none of Hookline's, and masks a secret that comes back", async () => {
      const env = JSON.parse((await action('mcp:env'))?.output?.text as string) as object;
      expect(env).toMatchObject({ GIVEN: '***', OTHER: 'fallback' });
      expect(Object.keys(env).filter((name) => /^(HOOKLINE|KEY|OPENAI)/.test(name))).toEqual([
        'HOOKLINE_CAUSE',
      ]);
    });

    it('gives the text of an embedded resource', async () => {
      expect((await action('mcp:resource'))?.output?.text).toContain(
        'Resource 1: This is a plaintext resource',
      );
    });

    it('speaks Streamable HTTP', async () => {
      expect((await action('mcp:remote'))?.output?.text).toBe('Echo: far');
    });

    const FAULTS = [
      ['bad:stray', 'no selected tool has a parameter "mesage"; did you mean "message"?'],
      ['bad:type', 'the parameters do not fit everything/get-sum: a must be number'],
      ['bad:tool', 'MCP server "everything" has no tool "get-summ"; did you mean "get-sum"?'],
      ['bad:server', 'there is no MCP server "evrything"; did you mean "everything"?'],
      ['bad:program', 'MCP server "absent" needs the program "no-such-server"'],
      ['bad:variable', "${UNSET} has no value; set UNSET in the worker's environment"],
    ];
    it.each(FAULTS)('%s fails: %s', async (type, error) => {
      expect((await action(type))?.error).toContain(error);
    });

    it('keeps one connection, holds calls to the pool, and starts a server again after it has died', async () => {
      const free = slow ? 2 : 3;
      const events = await Promise.all(
        Array.from({ length: 6 }, () => hookline.api.emit({ type: 'mcp:hold' })),
      );
      await until('the pool to fill, with the rest behind it', async () => {
        const running =
          (await hookline.api.status()).queues.find(({ queue }) => queue === 'mcp')?.running ?? 0;
        return running >= 6 && Number(repo.read('inside')) >= free;
      });
      repo.write('open', '');
      const answers = (await hookline.settled(...events)).map(({ actions }) =>
        (actions[0]?.output?.text as string).split(' '),
      );
      expect(Math.max(...answers.map(([inside]) => Number(inside)))).toBeLessThanOrEqual(3);
      expect(new Set(answers.map(([, pid]) => pid)).size).toBe(1);

      expect((await action('mcp:die'))?.error).toContain('out of cheese');
      expect((await action('mcp:hold'))?.status).toBe('succeeded');
    });

    describe('with a model', () => {
      it.each([
        ['anthropic', 'sk-very-secret'],
        ['openai', 'Bearer sk-usual'],
        ['local', undefined],
      ])(
        "of %s, runs a loop over the selected tools only, with the hook's parameters fixed",
        async (modelId, key) => {
          models.requests.length = 0;
          models.turns.push({ tool: 'get-sum', input: { a: 1, b: 2 } }, { text: 'It is 42.' });
          expect((await action(`loop:${modelId}`))?.output).toMatchObject({
            ...{ text: 'It is 42.', usage: { inputTokens: 20, outputTokens: 4 } },
            calls: [{ text: 'The sum of 40 and 2 is 42.' }],
          });
          expect(models.requests[0]).toMatchObject({ key, body: { temperature: 0.5, tools: { length: 1 } } });
          expect(JSON.stringify(models.requests[0]?.body)).toMatch(/Add 2 to it.*"required":\["b"\]/);
        },
      );

      it("fails at its bound, and when it ends on a tool's error", async () => {
        models.turns.push(...Array.from({ length: 3 }, () => ({ tool: 'get-env', input: {} })));
        expect(await action('loop:local')).toMatchObject({
          error: expect.stringContaining('no answer after 3 steps'),
          output: { calls: [] },
        });
        models.turns.push({ tool: 'get-sum', input: { b: 'two' } }, { text: 'Sorry.' });
        expect((await action('loop:local'))?.error).toContain('everything/get-sum reported an error');
      });
    });

    if (hookline.mode === 'embedded') {
      it('doctor finds in advance each fault that does not depend on a value', async () => {
        const { stdout } = await repo.run(['doctor'], { env: { KEY: 'k3y' } });
        const found = stdout.split('\n').filter((line) => line.startsWith('✗'));
        const expected = [
          ...FAULTS.filter(([type]) => type !== 'bad:type').map(([, error = '']) => error),
          'needs OPENAI_API_KEY',
        ];
        expect(found).toEqual(expected.map((error): unknown => expect.stringContaining(error)));
      });

      it('lets a tool take 90 s under a timeout of 120 s @slow', async () => {
        const ending = async () =>
          (await hookline.api.events.progress(slow?.id ?? '')).items.find(({ completedAt }) => completedAt);
        expect(await until('the slow tool', ending, 115_000)).toMatchObject({ status: 'succeeded' });
      });
    }
  },
);
