import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, it } from '@jest/globals';
import type { Browser, Page } from 'playwright-core';
import { PACKAGE_DIR } from '#workspace';
import { accessibilityFaults, launchBrowser, visit } from './harness/browser.js';
import { controlsOf } from './harness/dashboard-page.js';
import { TOKEN } from './harness/deployment.js';
import { inEachMode } from './harness/in-each-mode.js';
import { waitFor } from './harness/processes.js';
import { until } from './harness/until.js';

const HOSTILE = '<img src=x onerror=alert(1)><script>alert(2)</script> [a](javascript:alert(3))';
const EVERYTHING = join(PACKAGE_DIR, 'node_modules/@modelcontextprotocol/server-everything/dist/index.js');

const files = {
  '.hookline/config.yaml': `
    secrets: [DEPLOY_KEY]
    roles: { talker: { runner: script }, counter: { runner: count } }
    runners: { script: { type: command, command: [sh, talk.sh] }, count: { type: claude, command: [sh, count.sh] } }
    mcpServers: { everything: { command: node, args: ['${EVERYTHING}'] }, absent: { command: no-such-program } }`,
  'talk.sh': 'cat hostile.txt; until test -f go-on; do sleep 0.05; done; echo second thoughts; sleep 600',
  'count.sh': `
    count() { seq $1 $2 | sed 's/.*/{"type":"assistant","message":{"content":[{"type":"text","text":"line &."}]}}/'; }
    printf 'in ' >&2; ${waitFor('piece')}; echo pieces >&2
    ${waitFor('begin')}; count 1 350; ${waitFor('more')}; count 351 700
    ${waitFor('counted')}; echo '{"type":"result","subtype":"success"}'`,
  'hostile.txt': `\x1b[31m${HOSTILE}\u202e\n`,
  '.hookline/hooks.yaml': `
    - name: deploy
      trigger: deploy:asked
      actions:
        - { type: command, id: build, command: 'echo built {{version}}' }
        - { type: command, command: 'test -f fixed && echo {{steps.build.stdout}} {{secrets.DEPLOY_KEY}}' }
    - { name: shout, trigger: text:given, actions: [{ type: command, command: 'cat hostile.txt; echo {{text}} >&2; false' }] }
    - { name: only-v9, trigger: deploy:asked, when: { version: v9 }, actions: [{ type: command, command: 'true' }] }
    - { name: slow, trigger: slow:asked, actions: [{ type: command, command: sleep 600 }] }
    - { name: unserved, trigger: lost:cause, actions: [{ type: custom, handler: nobody }] }
    - { name: strict, trigger: task:submit, timing: before, actions: [{ type: command, command: 'seq 80; echo 2 tests fail; false' }] }
    - { name: count, trigger: count:asked, actions: [{ type: spawn_agent, role: counter, wait: true }] }`,
  '.hookline/workflows/release.yaml': `
    name: release
    stages: [{ name: sign-off, gate: { type: human_approval, prompt: 'Ship it?' } }]`,
};

let browser: Browser;
beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(() => browser.close());

inEachMode({ files, env: { DEPLOY_KEY: 'hunter2-key' }, quickly: 'embedded' }, (deployment) => {
  const { repo } = deployment;
  let page: Page;
  let mishaps: string[];
  const { address, open, panel, button, press, confirm, shows, notifies, isAccessible, onPhone } = controlsOf(
    deployment,
    () => page,
  );

  beforeAll(async () => {
    const printed =
      deployment.mode === 'embedded'
        ? deployment.running('up').stdout
        : (await repo.run(['dashboard'])).stdout;
    ({ page, mishaps } = await visit(browser, /http\S+#\S+/.exec(printed)?.[0] ?? ''));
  });
  afterEach(() => {
    expect(mishaps.splice(0)).toEqual([]);
  });
  afterAll(() => page.close());

  it('signs in with the printed link, and keeps no token in the address and no admin token at all', async () => {
    await shows('Nothing is held up.');
    await shows('No hook has run in this time.');
    expect(page.url()).toBe(address());
    expect(JSON.stringify(await page.context().storageState())).not.toContain(TOKEN);
    expect(deployment.running('orchestrator').stdout).not.toContain(TOKEN);
    await isAccessible();
  });

  it("offers only what a named token's rights allow, and ends with the token", async () => {
    const signInWith = async (can: 'read' | 'work', view: string) => {
      const { token } = await deployment.api.tokens.create({ name: `may-${can}`, can });
      const { token: code } = await deployment.api.call('POST /v1/sign-in-codes', { body: { token } });
      await other.goto(`${address(view)}#code=${code}&user=mallory`);
      await shows(`Signed in as may-${can}, with ${can} rights`, other);
    };
    const controlsOn = async (section: string, text: string) => {
      await other.getByRole('link', { name: section, exact: true }).click();
      await shows(text, other);
      return other.locator('main').locator('button, .button').allTextContents();
    };
    const { page: other } = await visit(browser, address());

    await signInWith('work', 'work');
    await button('Start workflow', other).waitFor();
    await button('Add task', other).waitFor();
    expect(await controlsOn('Overview', ' bus · ')).toEqual(['Pause work']);
    expect(await controlsOn('Hooks', 'only-v9')).toEqual(['Export']);

    await signInWith('read', 'hooks/slow/edit');
    await shows('Kept in', other);
    expect(await other.locator('main').locator('button, .button').count()).toBe(0);
    expect(await controlsOn('Overview', ' bus · ')).toEqual([]);
    expect(await controlsOn('Work', 'No workflows yet')).toEqual([]);
    expect(await controlsOn('Sessions', 'No messages.')).toEqual([]);
    await deployment.api.tokens.revoke('may-read');
    await shows('its token was revoked', other);
    await other.close();
  });

  it('shows nothing without a token, says why a wrong one fails, and goes on to the view that was asked for @slow', async () => {
    const { page: stranger } = await visit(browser, `${address('hooks')}#code=hll_1_stale`);
    await shows('that link has expired', stranger);
    expect(await stranger.content()).not.toContain('only-v9');
    expect(await accessibilityFaults(stranger)).toEqual([]);

    await stranger.getByLabel('Admin token').fill('wrong');
    await press('Sign in', stranger);
    await shows("not this server's admin token", stranger);
    await stranger.getByLabel('Admin token').fill(TOKEN);
    await press('Sign in', stranger);
    await shows('only-v9', stranger);

    await stranger.evaluate(`localStorage.setItem('hookline.credentials', '{"token":"hlb_1_old"}')`);
    await stranger.reload();
    await shows('your sign-in has expired', stranger);
    await stranger.close();
  });

  it('shows a gate as it comes to need a person, and approves it in their name @slow', async () => {
    const { id } = await deployment.api.workflows.start({ template: 'release' });
    await shows('Ship it?', panel('Needs a person'));
    await page.getByRole('link', { name: id }).click();
    await shows('Waiting: Ship it?');
    await isAccessible();
    await press('Approve');
    await shows('approved by Zoë Tester');
    await until(
      'the workflow to end',
      async () => (await deployment.api.workflows.get(id)).status === 'completed',
    );
  });

  it("shows a failure's rendered input and attempts, and retries it", async () => {
    const [failed] = await deployment.settled(
      await deployment.api.emit({ type: 'deploy:asked', subject: 'site', data: { version: 'v2' } }),
    );
    await open('');
    await panel('Needs a person').getByRole('link', { name: 'deploy' }).click();
    await shows('test -f fixed && echo "built v2" "<secrets.DEPLOY_KEY>"');
    expect(page.url()).toBe(address(`executions/${failed?.executionId}`));

    repo.write('fixed', '');
    await press('Retry');
    await shows('built v2 ***');
    expect(await panel('2. command').locator('summary').allTextContents()).toEqual([
      expect.stringMatching(/^Attempt 1failed/),
      expect.stringMatching(/^Attempt 2succeeded/),
    ]);
    expect(await page.content()).not.toContain('hunter2');
    await isAccessible();
  });

  it('tails events, and tells why each hook ran for one, by keyboard @slow', async () => {
    await page.keyboard.type('ge');
    await page.getByRole('heading', { name: 'Events' }).waitFor();
    await page.keyboard.type('/deploy:*\n');
    await deployment.api.emit({ type: 'deploy:asked', subject: 'live-one', data: { version: 'v3' } });
    await shows('live-one');
    expect(page.url()).toBe(address('events?type=deploy%3A*'));
    await isAccessible();

    await page.getByLabel('Type').blur();
    await page.keyboard.type('j\n');
    await shows('version is "v3", and it wants "v9"');
    await shows('succeeded', panel('Trace'));
    await isAccessible();
  });

  it('filters executions by its address, and cancels one @slow', async () => {
    await deployment.api.emit({ type: 'slow:asked' });
    await open('executions?status=running&span=1h');
    await page.getByRole('link', { name: 'slow' }).waitFor();
    expect(await page.getByRole('row').count()).toBe(2);
    await isAccessible();
    await page.getByLabel('Time').selectOption('custom');
    await page.getByLabel('from').fill('2999-01-01T00:00');
    await page.keyboard.press('Enter');
    await shows('No execution matches.');
    await page.goBack();
    await page.getByRole('cell', { name: 'slow:asked' }).click();
    await press('Cancel execution');
    await confirm('Cancel execution');
    await shows('cancelled on request');
    expect(await deployment.executions('slow')).toMatchObject([{ status: 'cancelled' }]);
  });

  it('validates a hook as it is typed, backtests it, and saves it @slow', async () => {
    const actions = [{ type: 'post_message', target: 'control', content: 'Deploying {{version}}' }];
    const { id } = await deployment.api.hooks.create({
      name: 'announce',
      description: 'old',
      trigger: 'deploy:asked',
      actions,
    });
    await deployment.settled(await deployment.api.emit({ type: 'deploy:asked', data: { version: 'v4' } }));
    await open(`hooks/${id}/edit`);
    const source = page.getByRole('textbox', { name: 'The hook, as YAML' });
    const rewrite = async (text: string) => {
      await source.press('ControlOrMeta+a');
      await source.press('Backspace');
      await page.keyboard.insertText(text);
    };
    const edited = (type: string) =>
      `name: herald\ntrigger: deploy:asked\nactions: [{ type: ${type}, target: control, content: 'Shipping {{version}}' }]`;

    await rewrite(edited('post_mesage'));
    await shows(/Line 3: .*did you mean "post_message"/);
    expect(await page.getByRole('button', { name: 'Save' }).isDisabled()).toBe(true);
    await panel('Variables').getByRole('button', { name: 'version "v4"' }).waitFor();
    await shows('background:script', panel('Agents'));
    await press('List tools');
    await shows('everything/get-sum(a, b)');
    await shows('needs the program "no-such-program"');

    await rewrite(edited('post_message'));
    await press('Backtest');
    await shows('2 gained, 0 lost, 1 changed');
    await shows('− 1. content: Deploying v4');
    await shows('+ 1. content: Shipping v4');
    await isAccessible();
    expect((await deployment.api.hooks.get(id)).version).toBe(1);

    await page.getByRole('link', { name: 'Work' }).click();
    await confirm('Keep editing');
    await press('Save');
    await confirm('Save');
    await shows('version 2 by Zoë Tester');
    expect((await deployment.api.hooks.get(id)).definition).toEqual({
      ...{ id, name: 'herald', enabled: true, trigger: 'deploy:asked' },
      actions: [{ ...actions[0], content: 'Shipping {{version}}' }],
    });
    await isAccessible();
  });

  it('imports, disables, runs, exports and deletes hooks @slow', async () => {
    await open('hooks');
    const yaml =
      '\ufeff- { name: greet, trigger: manual, actions: [{ type: command, command: "echo {{who}} > greeted" }] }\r\n- { name: bad, trigger: a:b }\r\n';
    await page
      .locator('input[type=file]')
      .setInputFiles({ name: 'mine.yaml', mimeType: 'text/yaml', buffer: Buffer.from(yaml) });
    await shows('Imported 1 of 2');
    await shows('a hook needs at least one entry');
    await confirm('Close');

    await page.getByRole('switch', { name: 'Enable slow' }).click();
    await page.getByRole('switch', { name: 'Enable slow', checked: false }).waitFor();
    expect((await deployment.api.hooks.get('slow')).enabled).toBe(false);
    const [download] = await Promise.all([page.waitForEvent('download'), press('Export')]);
    expect(JSON.parse(readFileSync(await download.path(), 'utf8'))).toEqual(
      await deployment.api.hooks.export(),
    );
    await isAccessible();

    await press('Run', page.getByRole('row', { name: /greet/ }));
    await page.getByLabel('Data').fill('{ who: 1 }');
    await confirm('Run');
    await shows('must be a JSON object');
    await page.getByLabel('Data').fill('{ "who": "Ann" }');
    await confirm('Run');
    await shows('succeeded', panel('Trace'));
    expect(repo.read('greeted')).toBe('Ann\n');

    await open('hooks/greet');
    await press('Delete');
    await confirm('Delete');
    await page.waitForURL(address('hooks'));
    await expect(deployment.api.hooks.get('greet')).rejects.toThrow('removed');
  });

  it("moves a task across the board, and shows a guard's refusal", async () => {
    await deployment.api.tasks.add({ id: 'form#1', chainId: 'login', title: HOSTILE });
    await open('work');
    await page.getByRole('list', { name: 'todo' }).getByRole('link').click();
    await press('Start');
    await press('Submit');
    await notifies('2 tests fail');
    await shows('2 tests fail', panel('Guards'));
    await isAccessible();
    const [notice, close] = [
      await page.getByRole('status').boundingBox(),
      await button('Dismiss').boundingBox(),
    ];
    expect((close?.y ?? Infinity) - (notice?.y ?? 0)).toBeLessThan(20);
    await page.keyboard.press('Escape');
    await button('Dismiss').waitFor({ state: 'detached' });

    await press('Submit');
    await notifies('2 tests fail');
    await page.getByRole('link', { name: 'login', exact: true }).click();
    await shows(HOSTILE, page.getByRole('list', { name: 'in-progress' }));
    expect(await page.getByRole('status').textContent()).toBe('');
    await isAccessible();
  });

  it('offers no Retry of a guard that refused', async () => {
    const [guard] = await deployment.executions('strict');
    await open(`executions/${guard?.executionId}`);
    await shows('2 tests fail');
    expect(await button('Retry').count()).toBe(0);
  });

  it('finds tasks, executions and events by a part of their names, in any letter case @slow', async () => {
    await deployment.api.chains.add({ id: 'later', title: 'Ideas for later' });
    await deployment.api.tasks.add({ id: 'other', title: 'Élan (2.0)' });
    await deployment.api.emit({ type: 'deploy:asked', subject: 'SHOP/order-137', data: { version: 'v5' } });
    const find = async (label: string, text: string) => {
      await page.getByLabel(label).fill(text);
      await page.keyboard.press('Enter');
    };
    await open('work');
    await shows('Ideas for later');
    await find('Find a task', 'LOG');
    await page.getByText('Élan').waitFor({ state: 'detached' });
    await shows('form#1');
    await find('Find a task', 'éLAN (2.');
    await shows('Élan (2.0)');
    await find('Find a task', 'todo');
    await shows('No task has “todo”');

    for (const view of ['executions', 'events']) {
      await open(view);
      await shows('live-one');
      await find('Subject', 'Order-137');
      await page.getByText('live-one').first().waitFor({ state: 'detached' });
      await shows('SHOP/order-137');
    }
  });

  it("links a running action to its session, joins a line's pieces, and keeps the reader's place and message @slow", async () => {
    const { id } = await deployment.api.emit({ type: 'count:asked' });
    const { executionId } = await until(
      'its execution',
      async () => (await deployment.api.events.progress(id)).items[0],
    );
    await open(`executions/${executionId}`);
    await page.getByRole('link', { name: 'Open its session' }).click();
    const log = page.getByRole('log');
    await log.getByText('in', { exact: true }).waitFor();
    repo.write('piece', '');
    await shows('in pieces', log);
    repo.write('begin', '');
    await shows('line 350.', log);
    await log.getByText('line 60.').scrollIntoViewIfNeeded();
    await page.evaluate('new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))');
    const place = await log.getByText('line 60.').boundingBox();
    repo.write('more', '');
    await shows('line 700.', log);
    expect(await log.getByText('line 60.').boundingBox()).toEqual(place);

    const message = page.getByRole('textbox', { name: 'Message' });
    await message.fill('  ');
    expect(await button('Send').isDisabled()).toBe(true);
    await expect(deployment.api.messages.post('control', { content: ' ' })).rejects.toThrow(
      'must not be blank',
    );
    await message.fill('One more thing');
    repo.write('counted', '');
    await shows('The session has ended, so this was not sent.');
    expect(await message.inputValue()).toBe('One more thing');
  });

  it('keeps a paused list of events through Back, and gives the reasons of hooks room on a phone @slow', async () => {
    await open('events?type=deploy:*');
    await shows('SHOP/order-137');
    await press('Pause');
    await page.getByRole('link', { name: 'deploy:asked' }).first().click();
    await onPhone(async () => {
      expect((await page.getByText('and it wants "v9"').boundingBox())?.width).toBeGreaterThan(150);
    });
    await deployment.api.emit({ type: 'deploy:asked', subject: 'unseen', data: { version: 'v6' } });
    await page.goBack();
    await button('Resume').waitFor();
    expect(await page.getByText('unseen').count()).toBe(0);
    await press('Resume');
    await shows('unseen');
  });

  it('offers the names of removed hooks, and of inboxes with no recent session @slow', async () => {
    const actions = [{ type: 'command', command: 'true' }];
    await deployment.api.hooks.create({ name: 'gone', trigger: 'gone:asked', actions });
    await deployment.fire('gone:asked');
    await deployment.api.hooks.delete('gone');
    await deployment.api.messages.post('archivist', { content: 'For the record' });
    await open('executions');
    await page.getByLabel('Hook').selectOption('gone');
    await shows('gone:asked');
    await open('sessions');
    await page.getByLabel('Whose inbox').selectOption('archivist');
    await shows('For the record');
  });

  it('says so when the time in its address is none, or a sign-in link is bad @slow', async () => {
    await open('?span=banana');
    await shows('“banana” is not a length of time');
    await panel('Outcomes').waitFor();
    await open('work#code=hll_1_stale');
    await notifies(/still signed in.*link has expired/);
  });

  it("shows a command's hostile output as text, under a policy that would stop it anyway", async () => {
    const { executionId } = await deployment.fire('text:given', { text: HOSTILE }, HOSTILE);
    const response = await open(`executions/${executionId}`);
    await panel('1. command').waitFor();
    expect(await panel('1. command').locator('pre').allTextContents()).toEqual(
      expect.arrayContaining([`${HOSTILE}�`, HOSTILE]),
    );
    expect(await page.locator('main img, main script').count()).toBe(0);

    expect(response?.headers()['content-security-policy']).toMatch(
      /^default-src 'none'; script-src 'self'; style-src 'self';/,
    );
    expect(mishaps).toEqual([]);
    await expect(page.evaluate("document.body.innerHTML = '<b>'")).rejects.toThrow('TrustedHTML');
    await until('the breach to be reported', () => mishaps.splice(0).length > 0);
  });

  it("follows a session's transcript, posts to it, and cancels it @slow", async () => {
    const { sessionId } = await deployment.api.sessions.create({ role: 'talker' });
    await open('sessions');
    await shows('background:claude');
    await isAccessible();
    await page.getByRole('link', { name: 'talker' }).click();
    await shows(HOSTILE, page.getByRole('log'));
    repo.write('go-on', '');
    await shows('second thoughts', page.getByRole('log'));
    expect(await page.getByRole('log').getByText(HOSTILE).count()).toBe(1);

    await page.getByRole('textbox', { name: 'Message' }).fill('Wrap it up');
    await press('Send');
    await shows('Wrap it up', page.getByRole('list', { name: 'Messages' }));
    await isAccessible();
    await press('Cancel session');
    await confirm('Cancel session');
    await until(
      'the session to end',
      async () => (await deployment.api.sessions.get(sessionId)).status === 'cancelled',
    );
  });

  it('shows a lost connection, mends it, and then what is wrong with the deployment @slow', async () => {
    await open('');
    await shows('Live');
    await shows('shout', panel('Needs a person'));
    await button('Pause work').waitFor();
    await deployment.running('orchestrator').stop('SIGKILL');
    await shows('The connection to Hookline is lost');
    await shows('shout', panel('Needs a person'));
    await press('Pause work');
    await notifies('the server does not answer');
    await deployment.serve(deployment.mode === 'embedded' ? 'up' : 'orchestrator');
    await page.getByRole('alert').waitFor({ state: 'detached' });
    expect(await page.getByText('does not answer').count()).toBe(0);

    await deployment.api.emit({ type: 'lost:cause' });
    repo.write('.hookline/hooks/broken.yaml', 'hooks: [{ trigger: task:sumbit }]');
    await shows('.hookline/hooks/broken.yaml:1:', panel('Needs a person'));
    await shows('no worker', panel('Workers and backlog').getByRole('row', { name: /handler:nobody/ }));
    await shows('failed 3', panel('Outcomes'));
    await isAccessible();
  });
});
