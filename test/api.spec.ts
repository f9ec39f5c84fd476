import { expect, it } from '@jest/globals';
import type { HooklineEvent } from '#contracts';
import { SignInTokens } from '#workspace';
import { TOKEN } from './harness/deployment.js';
import { inEachMode } from './harness/in-each-mode.js';
import { until } from './harness/until.js';

const HOOKS =
  'hooks: [{ name: verdict, trigger: [task:approve, task:reject], actions: [{ type: post_message, target: control, content: x }] }]';

inEachMode({ quickly: 'embedded', files: { '.hookline/hooks.yaml': HOOKS } }, (hookline) => {
  async function call(
    path: string,
    body?: unknown,
    headers: Record<string, string> = {},
    base = hookline.api.connection.url,
  ) {
    const response = await fetch(base + path, {
      method: body === undefined ? 'GET' : 'POST',
      headers: { authorization: `Bearer ${TOKEN}`, 'content-type': 'application/json', ...headers },
      body: typeof body === 'string' ? body : JSON.stringify(body),
    });
    return {
      status: response.status,
      type: response.headers.get('content-type'),
      body: (await response.json()) as Record<string, unknown>,
    };
  }

  it('wants a token for everything but health', async () => {
    for (const authorization of ['', 'Bearer wrong']) {
      expect(await call('/v1/tasks', undefined, { authorization })).toMatchObject({
        status: 401,
        type: expect.stringContaining('application/problem+json'),
        body: { status: 401, code: 'unauthorized', title: 'Unauthorized' },
      });
    }
    for (const { program } of hookline.programs) {
      const url = /http:\/\/127\.0\.0\.1:\d+/.exec(program.stdout)?.[0];
      for (const path of ['/healthz', '/readyz'])
        expect(await call(path, undefined, { authorization: '' }, url)).toMatchObject({ status: 200 });
    }
  });

  it('lets one of two conflicting transitions win, and fires nothing for the other', async () => {
    const second =
      hookline.mode === 'embedded' ? undefined : await hookline.serve('orchestrator', ['--port', '0']);
    const rival = second && /http:\S+/.exec(second.stdout)?.[0];
    for (let round = 0; round < 5; round++) {
      await call('/v1/tasks', { id: `race-${round}` });
      for (const verb of ['start', 'submit']) await call(`/v1/tasks/race-${round}/${verb}`, '');
      const answers = await Promise.all([
        call(`/v1/tasks/race-${round}/approve`, {}),
        call(`/v1/tasks/race-${round}/reject`, {}, {}, rival),
      ]);
      expect(answers.map(({ status }) => status).sort()).toEqual([200, 409]);
      expect(answers.find(({ status }) => status === 409)?.body).toMatchObject({
        code: 'transition-refused',
        allowed: expect.any(Array),
      });
    }
    const additions = Array.from({ length: 20 }, (_, n) =>
      call('/v1/tasks', { id: `n${n}`, chainId: 'BUSY' }, {}, n % 2 ? rival : undefined),
    );
    expect((await Promise.all(additions)).map(({ status }) => status)).toEqual(Array(20).fill(201));
    await second?.stop();
    await hookline.idle();
    expect(await hookline.executions('verdict')).toHaveLength(5);
  });

  it('answers a repeated Idempotency-Key as it did the first time', async () => {
    const key = { 'idempotency-key': 'k' };
    for (const [path, body] of [
      ['/v1/tasks', { id: 'a', chainId: 'KEYED' }],
      ['/v1/tasks/KEYED/next/start', {}],
      ['/v1/sessions', { role: 'helper' }],
      ['/v1/sessions/helper/messages', { content: 'hi' }],
    ] as const) {
      const [first, ...repeats] = await Promise.all([1, 2, 3].map(() => call(path, body, key)));
      expect(first?.status).toBeLessThan(300);
      const unflagged = (answer: unknown) => JSON.stringify(answer).replace(/"duplicate":\w+/g, '');
      expect(repeats.map(unflagged)).toEqual([unflagged(first), unflagged(first)]);
    }
    const [first, again] = [
      await call('/v1/events', { type: 'a:b' }, key),
      await call('/v1/events', { type: 'a:b' }, key),
    ];
    expect(again.body).toEqual({ ...first.body, duplicate: true });
  });

  it('finds a task by CHAIN/id, and by a bare id only when that is unambiguous', async () => {
    for (const chainId of ['ONE', 'TWO']) await call('/v1/tasks', { id: 'twin', chainId });
    expect(await call('/v1/tasks/twin')).toMatchObject({
      status: 409,
      body: { code: 'ambiguous-id', candidates: ['ONE/twin', 'TWO/twin'] },
    });
    for (const path of ['TWO/twin', 'TWO%2Ftwin'])
      expect((await call(`/v1/tasks/${path}`)).body).toMatchObject({ chainId: 'TWO' });
    expect(await call('/v1/tasks/ONE/twn')).toMatchObject({
      status: 404,
      body: { detail: expect.stringContaining('did you mean "twin"?') },
    });
  });

  it('reads its own writes, page by page', async () => {
    for (const id of ['p1', 'p2', 'p3']) await call('/v1/tasks', { id, chainId: 'PAGED' });
    const first = await hookline.api.tasks.list({ chain: 'PAGED', limit: 2 });
    const rest = await hookline.api.tasks.list({ chain: 'PAGED', limit: 2, after: first.next ?? '' });
    expect([first, rest]).toMatchObject([
      { items: [{ id: 'p1' }, { id: 'p2' }] },
      { items: [{ id: 'p3' }], next: null },
    ]);
  });

  it('takes a CloudEvent with a lifecycle name, which fires hooks and changes no task', async () => {
    await call('/v1/tasks', { id: 'untouched' });
    const own = {
      specversion: '1.0',
      id: 'ce',
      source: '/ci',
      traceparent: '00-1',
      data: { taskId: 'untouched', task: { status: 'done' } },
    };
    const sent = {
      ...own,
      type: 'task.approved',
      time: '2030-01-01T01:00:00+01:00',
      stream: 'task/untouched',
      chaindepth: 9,
    };
    expect(
      await call('/v1/events', [sent], { 'content-type': 'application/cloudevents-batch+json' }),
    ).toMatchObject({ status: 201 });

    const { body } = await call('/v1/events/ce');
    expect(body).toMatchObject({
      ...own,
      type: 'task:approved',
      subject: 'untouched',
      time: '2030-01-01T00:00:00.000Z',
      chaindepth: 0,
    });
    expect(await hookline.settled({ id: 'ce' })).toHaveLength(1);
    expect((await hookline.api.tasks.list({ order: 'desc' })).items[0]).toMatchObject({
      id: 'untouched',
      status: 'todo',
    });
  });

  it.each([
    { status: 400, says: 'not JSON', body: '{"type":' },
    { status: 400, says: 'type is missing', body: {} },
    { status: 400, says: 'must be a JSON object', body: '"text"' },
    { status: 400, says: 'type must be', body: { type: 'a.>' } },
    { status: 400, says: 'reserved', body: { type: 'Execution.failed' } },
    { status: 400, says: 'unknown field "payload"', body: { type: 'a', payload: {} } },
    { status: 400, says: 'unknown field "__proto__"', body: '{"type":"a","__proto__":{}}' },
    { status: 400, says: 'subject must be one line', body: { type: 'a', subject: 'a\0b' } },
    { status: 400, says: 'data must be an object', body: { type: 'a', data: [1] } },
    { status: 400, says: 'RFC 3339', body: { type: 'a', time: 'yesterday' } },
    { status: 400, says: 'in event 1 of the batch', body: [{ type: 'a' }, { type: '' }] },
    {
      status: 400,
      says: 'limit of 64',
      body: `{"type":"a","data":{"a":${'['.repeat(100_000)}${']'.repeat(100_000)}}}`,
    },
    { status: 413, says: 'limit of 256 KiB', body: { type: 'a', data: { a: 'x'.repeat(256 * 1024) } } },
    { status: 413, says: '1000 events', body: Array(1001).fill({ type: 'a' }) },
    { status: 413, says: 'limit of 8 MiB', body: 'x'.repeat(9 * 2 ** 20) },
  ])('refuses an event, and stores nothing: $says', async ({ status, says, body }) => {
    const before = await hookline.lastPosition();
    expect(await call('/v1/events', body)).toMatchObject({
      status,
      body: { detail: expect.stringContaining(says) },
    });
    expect(await hookline.lastPosition()).toBe(before);
  });

  it.each([
    [400, '/v1/executions?limit=1001'],
    [400, '/v1/executions?staus=failed'],
    [400, '/v1/tasks/a%00b'],
    [400, '/v1/tasks/%E0%A4%A'],
    [404, '/v1/executions?hook=verdcit'],
    [404, '/v1/sessions/00000000-0000-4000-8000-000000000000/messages'],
    [404, '/v1/nothing'],
  ])('answers %i, as a problem, to %s', async (status, path) => {
    expect(await call(path)).toMatchObject({ status, type: expect.stringContaining('problem+json') });
  });

  it('streams events, resuming after Last-Event-ID', async () => {
    const emit = (id: string) => hookline.api.emit({ type: 'live:tick', id });
    const [{ position }] = [await emit('seen'), await emit('missed')];
    const headers = { authorization: `Bearer ${TOKEN}`, 'last-event-id': String(position) };
    const response = await fetch(`${hookline.api.connection.url}/v1/events/stream?type=live:*`, { headers });
    await hookline.api.emit({ type: 'other:tick' });
    await emit('live');

    let text = '';
    for await (const chunk of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
      text += chunk;
      if (/"id":"live".*\n\n/.test(text)) break;
    }
    expect(
      [...text.matchAll(/^data: (.*)$/gm)].map(([, json = '']) => (JSON.parse(json) as HooklineEvent).id),
    ).toEqual(['missed', 'live']);
  });

  it("answers a repeated id with the stored event's type", async () => {
    await hookline.api.emit({ type: 'first:type', id: 'reused' });
    expect(await hookline.api.emit({ type: 'second:type', id: 'reused' })).toMatchObject({
      type: 'first:type',
      duplicate: true,
    });
  });

  it('pages the lists that it holds in memory', async () => {
    expect((await call('/v1/agents?limit=2')).body).toMatchObject({
      items: [{ name: 'claude' }, { name: 'copilot' }],
      next: '2',
    });
    expect((await call('/v1/agents?limit=2&after=2')).body).toMatchObject({
      items: [{ name: 'codex' }, { name: 'gemini' }],
      next: null,
    });
  });

  it("takes a link's code only to sign in, and a browser's token for all else", async () => {
    const code = new SignInTokens(TOKEN).issue('link').token;
    const statusWith = async (token: string) =>
      (await call('/v1/hooks/validate', { content: '' }, { authorization: `Bearer ${token}` })).status;
    const { token } = await hookline.api.signIn(code);
    expect([await statusWith(code), await statusWith(token)]).toEqual([401, 200]);
    await expect(hookline.api.signIn(token)).rejects.toThrow('admin token');
  });

  it("serves no file but the dashboard's own", async () => {
    expect(await call('/dashboard/assets/..%2F..%2Fcli%2Fsrc%2Fmain.js')).toMatchObject({ status: 404 });
  });

  it('says why the last session of an unattended task failed', async () => {
    await hookline.define(
      'config.yaml',
      'roles: { impl: { runner: gone } }\nrunners: { gone: { command: [no-such-cli] } }',
    );
    await hookline.api.tasks.add({ id: 'orphan' });
    await hookline.api.tasks.start('orphan');
    await hookline.api.sessions.create({ role: 'impl', taskId: 'orphan' });
    const errorOf = async () =>
      (await hookline.api.status()).needsYou.find(
        ({ subject, sessionId }) => subject === 'orphan' && sessionId,
      )?.text;
    expect(await until('the session to fail', errorOf)).toContain('"no-such-cli" was not found');
  });

  it('says that a missing template may be in a broken file', async () => {
    await hookline.define('workflows/w.yaml', 'stages: [{ nmae: a }]');
    await expect(hookline.api.workflows.start({ template: 'w' })).rejects.toThrow('workflows/w.yaml:1:');
  });

  it('describes its routes in OpenAPI', async () => {
    expect((await call('/v1/openapi.json')).body).toMatchObject({
      paths: {
        '/v1/tasks/{id}/{verb}': { post: { responses: { 200: {}, default: {} } } },
        '/v1/events': { get: {}, post: {} },
      },
      components: {
        schemas: {
          AddTaskBody: { properties: { id: { type: 'string' } } },
          EventBody: { required: ['type'] },
        },
      },
    });
  });
});
