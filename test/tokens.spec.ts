import { beforeAll, expect, it } from '@jest/globals';
import { hasCode } from '#contracts';
import type { TokenLevel } from '#contracts';
import type { RouteDefinition, TokenKind } from '#engine/api';
import { Hookline } from '#sdk';
import { ROUTES } from '../apps/orchestrator/src/routes.js';
import { TOKEN } from './harness/deployment.js';
import { IS_FULL_RUN } from './harness/full-run.js';
import { inEachMode } from './harness/in-each-mode.js';
import { until } from './harness/until.js';

/** What the `work` level may change. It is written out, so that widening it takes an edit here too. */
const WORK_ROUTES = [
  ...['POST /v1/tasks', 'PATCH /v1/tasks/:id', 'PATCH /v1/tasks/:chain/:id'],
  ...['POST /v1/tasks/:id/:verb', 'POST /v1/tasks/:chain/:id/:verb'],
  ...['POST /v1/tasks/:id/revert', 'POST /v1/tasks/:chain/:id/revert'],
  ...['POST /v1/chains', 'POST /v1/chains/:id/:verb', 'POST /v1/workflows', 'POST /v1/workflows/:id/:verb'],
  ...['POST /v1/questions/:id/answer', 'POST /v1/sessions/:target/messages', 'POST /v1/sessions/:id/cancel'],
  ...['POST /v1/pause', 'POST /v1/resume', 'POST /v1/attention/:id/dismiss', 'POST /v1/plans'],
  ...['GET /v1/repository', 'POST /v1/repository/checkouts', 'POST /v1/repository/handovers'],
];
const ADMIN_READS = [
  'GET /v1/repository',
  'GET /v1/backup',
  'GET /v1/mcp-tools',
  'GET /v1/tokens',
  'GET /v1/work/signals',
];

const files = {
  '.hookline/config.yaml': `
runners:
  printer: { type: command, command: [sh, -c, 'echo "token: $HOOKLINE_TOKEN"'] }
roles:
  printer: { runner: printer }`,
  '.hookline/workflows/gate.yaml': 'stages: [{ name: sign, gate: { type: human_approval } }]',
  '.hookline/hooks.yaml': `
hooks:
  - trigger: token:lend
    actions: [{ type: command, command: 'echo $HOOKLINE_TOKEN > lent; exec sleep 600' }]
  - trigger: who:asks
    actions: [{ type: command, command: 'echo {{user}}' }]`,
};

inEachMode({ files, quickly: 'embedded' }, (deployment) => {
  const { repo } = deployment;
  const using = (token: string, user?: string) => new Hookline({ ...deployment.api.connection, token, user });
  const create = async (name: string, can: TokenLevel, expires?: string) =>
    (await deployment.api.tokens.create({ name, can, expires })).token;
  const tokens = {} as Record<TokenKind, string>;

  beforeAll(async () => {
    for (const can of ['read', 'work', 'admin'] as const) tokens[can] = await create(`${can}er`, can);
    await deployment.api.emit({ type: 'token:lend' });
    tokens.scoped = await until("a hook's token", () => repo.lines('lent')[0]);
  });

  /** The routes that let a token past the guard. Parameters name nothing and bodies are wrong, so little takes effect. */
  async function routesOpenTo(token: string | undefined): Promise<string[]> {
    const open: string[] = [];
    for (const [name, { allow }] of Object.entries<RouteDefinition>(ROUTES)) {
      if (allow === 'signed') continue;
      const [method, path] = name.split(' ') as [string, string];
      const response = await fetch(deployment.api.connection.url + path.replace(/:\w+/g, 'none'), {
        method,
        headers: { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) },
        body: method === 'GET' ? undefined : '7',
      });
      await response.body?.cancel();
      if (![401, 403].includes(response.status)) open.push(name);
    }
    return open.sort();
  }

  it('opens each route to the kinds of token that it declares, and to no other', async () => {
    const routes = Object.entries<RouteDefinition>(ROUTES);
    const declaring = (...permissions: string[]) =>
      routes.flatMap(([name, { allow }]) => (permissions.includes(allow) ? name : [])).sort();
    const all = declaring('any-token', 'work-or-scoped', 'work', 'admin-or-scoped', 'admin');
    expect([...all, ...declaring('signed')].sort()).toEqual(Object.keys(ROUTES).sort());
    expect(declaring('signed')).toEqual([
      'POST /v1/sign-in',
      'POST /v1/sign-in-codes',
      'POST /v1/webhooks/github',
    ]);

    const reads = all.filter((name) => name.startsWith('GET') && !ADMIN_READS.includes(name));
    const expected = { read: reads, work: [...reads, ...WORK_ROUTES].sort(), admin: all };
    for (const can of ['read', 'work', 'admin'] as const)
      expect([can, await routesOpenTo(tokens[can])]).toEqual([can, expected[can]]);
    for (const can of IS_FULL_RUN ? (['read', 'work', 'admin'] as const) : (['read'] as const)) {
      const browser = await deployment.api.signIn(tokens[can]);
      expect([can, await routesOpenTo(browser.token)]).toEqual([can, expected[can]]);
    }
    if (IS_FULL_RUN) expect(await routesOpenTo(TOKEN)).toEqual(all);
    expect(await routesOpenTo(tokens.scoped)).toEqual(
      declaring('any-token', 'work-or-scoped', 'admin-or-scoped'),
    );
    expect(await routesOpenTo(undefined)).toEqual([]);
  });

  it('offers each token only the commands that it may give', async () => {
    const { api } = deployment;
    await api.tasks.add({ id: 'alone' });
    await api.tasks.add({ id: 'first', chainId: 'offered' });
    await api.workflows.start({ id: 'offered', template: 'gate' });
    const { sessionId } = await api.sessions.create({ role: 'nobody' });
    const [lender] = await deployment.executions();
    const offered = async (can: TokenLevel) => {
      const { tasks, chains, workflows, sessions, executions } = using(tokens[can]);
      const details = await Promise.all([
        ...[tasks.get('alone'), tasks.get('offered/first'), chains.get('offered'), workflows.get('offered')],
        ...[sessions.get(sessionId), executions.get(lender?.executionId ?? '')],
      ]);
      return details.map(({ allowed }) => allowed.length > 0);
    };
    expect(await offered('read')).toEqual([false, false, false, false, false, false]);
    expect(await offered('work')).toEqual([true, true, true, true, true, false]);
    expect(await offered('admin')).toEqual([true, true, true, true, true, true]);
  });

  it('lets a work token attach no hook', async () => {
    const { tasks, chains } = using(tokens.work);
    const hooks = { onStart: [{ type: 'command', command: 'true' }] };
    const refusal =
      'attaching hooks needs a token with admin rights, and the token "worker" has only work rights';
    await expect(tasks.add({ id: 'hooked', hooks })).rejects.toThrow(refusal);
    await expect(chains.add({ id: 'hooked', hooks })).rejects.toThrow(refusal);
  });

  it("records the token's name as the actor, whatever the client says", async () => {
    const env = { HOOKLINE_TOKEN: tokens.work, HOOKLINE_USER: 'mallory' };
    expect(await repo.run(['task', 'add', 'named'], { env })).toMatchObject({ exitCode: 0 });
    const browser = using((await deployment.api.signIn(tokens.work)).token, 'mallory');
    await browser.tasks.start('named');
    const { items } = await deployment.api.events.list({ subject: 'named', type: 'task:*' });
    expect(items.map(({ user }) => user)).toEqual(['worker', 'worker']);
    expect(await browser.messages.post('control', { content: 'hi' })).toMatchObject({ from: 'worker' });

    const event = {
      specversion: '1.0',
      type: 'who:asks',
      user: 'mallory',
      data: { user: 'mallory' },
    } as const;
    const [execution] = await deployment.settled(await using(tokens.admin, 'mallory').emit(event));
    expect(execution?.actions[0]?.output?.stdout).toBe('adminer');
  });

  it('shows a token once, and keeps it out of the history and of a backup', async () => {
    const { stdout } = await repo.run(['tokens', 'create', 'ci', '--can', 'read', '--json']);
    const { token, createdAt, expiresAt } = JSON.parse(stdout) as Record<
      'token' | 'createdAt' | 'expiresAt',
      string
    >;
    expect(Date.parse(expiresAt) - Date.parse(createdAt)).toBe(90 * 24 * 3_600_000);
    await using(token).status();

    let kept = JSON.stringify(await deployment.api.tokens.list());
    for await (const piece of await deployment.api.history.backup()) kept += Buffer.from(piece).toString();
    expect(kept).toContain('"subject":"token:ci"');
    expect(kept).not.toContain(token.slice(-20));

    const request = { body: { name: 'once', can: 'read' }, idempotencyKey: 'key' } as const;
    await deployment.api.call('POST /v1/tokens', request);
    await expect(deployment.api.call('POST /v1/tokens', request)).rejects.toThrow('cannot be shown again');
  });

  it("keeps a session's token out of its transcript", async () => {
    const { sessionId } = await deployment.api.sessions.create({ role: 'printer' });
    const { items } = await until('the session to end', async () => {
      const transcript = await using(tokens.read).sessions.transcript(sessionId);
      return transcript.next === null && transcript;
    });
    expect(items.map(({ text }) => text)).toContain('token: ***\n');
  });

  it('takes a link once, of two requests at once and after a restart', async () => {
    const link = () => deployment.api.call('POST /v1/sign-in-codes', { body: { token: TOKEN } });
    const [{ token: code }, other] = await Promise.all([link(), link()]);
    const answers = await Promise.allSettled([deployment.api.signIn(code), deployment.api.signIn(code)]);
    expect(answers.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
    await deployment.crash('orchestrator');
    await expect(deployment.api.signIn(code)).rejects.toThrow('that link has been used');
    expect(await deployment.api.signIn(other.token)).toMatchObject({ can: 'admin' });
  });

  it("ends a revoked token's streams, links and browsers, also once its name is used again", async () => {
    const token = await create('leaver', 'admin');
    const { stdout } = await repo.run(['dashboard'], { env: { HOOKLINE_TOKEN: token } });
    const code = new URLSearchParams(new URL(stdout).hash.slice(1)).get('code') as string;
    const browser = await deployment.api.signIn(code);
    expect(browser).toMatchObject({ name: 'leaver', can: 'admin' });
    await expect(
      deployment.api.call('POST /v1/sign-in-codes', { body: { token: browser.token } }),
    ).rejects.toMatchObject({ code: 'unauthorized' });

    const streams = await Promise.all(
      [
        [token, 'events/stream'],
        [browser.token, 'events/stream'],
        [token, 'work/signals?queue=handler:deploy'],
      ].map(([bearer, path]) =>
        fetch(`${deployment.api.connection.url}/v1/${path}`, {
          headers: { authorization: `Bearer ${bearer}` },
        }),
      ),
    );
    expect(streams.map(({ status }) => status)).toEqual([200, 200, 200]);
    await deployment.api.tokens.revoke('leaver');
    await deployment.api.emit({ type: 'after:revoking' });
    for (const stream of streams) expect(await stream.text()).not.toContain('after:revoking');

    const uses = [
      () => using(token).status(),
      () => using(browser.token).status(),
      () => deployment.api.signIn(code),
    ];
    for (const use of uses) await expect(use()).rejects.toThrow('the token "leaver" was revoked');
    await create('leaver', 'admin');
    for (const use of uses) await expect(use()).rejects.toMatchObject({ code: 'unauthorized' });
  });

  it('ends a token when it expires', async () => {
    const brief = using(await create('brief', 'read', '1s'));
    await until('a refusal', () =>
      brief.tasks.list().then(
        () => false,
        (error: unknown) => hasCode(error, 'unauthorized'),
      ),
    );
    await expect(brief.status()).rejects.toThrow('the token "brief" has expired');
  });

  it.each(['90', '0d', '-1d', '11y', 'soon', '5 parsecs', ''])('refuses the expiry "%s"', async (expires) => {
    await expect(create('odd', 'read', expires)).rejects.toThrow('a span from 1s to 10y');
  });

  it('starts no server with a named token as its admin token', async () => {
    expect(await repo.run(['up'], { env: { HOOKLINE_TOKEN: tokens.read } })).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('it holds a named token'),
    });
  });
});
