import { afterAll, afterEach, beforeAll, expect, it } from '@jest/globals';
import type { Browser, Page } from 'playwright-core';
import { launchBrowser, visit } from './harness/browser.js';
import { controlsOf } from './harness/dashboard-page.js';
import { inEachMode } from './harness/in-each-mode.js';
import { until } from './harness/until.js';

const ID = '9b2f1c1e-8a53-4f0e-9d47-0c6f3a1b2c3d';
const actions = [{ type: 'post_message', target: 'log', content: 'Hello' }];
const ACTIONS = `actions: ${JSON.stringify(actions)}`;
const FIRST = `hooks:\n    - name: first\n      trigger: never:once\n      ${ACTIONS}\n`;
const FILE = `${FIRST}    - id: ${ID}\n      name: filed\n      trigger: never:twice\n      ${ACTIONS}\n`;

let browser: Browser;
beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(() => browser.close());

inEachMode({ files: { '.hookline/hooks.yaml': FILE }, quickly: 'embedded' }, (deployment) => {
  let page: Page;
  let mishaps: string[];
  const create = (name: string, trigger = 'never:again') =>
    deployment.api.hooks.create({ name, trigger, actions });
  const { open, panel, button, shows, isAccessible } = controlsOf(deployment, () => page);
  const dialog = () => page.getByRole('dialog');
  const follow = (name: string) => page.getByRole('link', { name, exact: true }).first().click();
  const source = () => page.getByRole('textbox', { name: 'The hook, as YAML' });
  const written = async () => (await source().locator('.cm-line').allTextContents()).join('\n');
  const rewrite = async (text: string) => {
    await source().press('ControlOrMeta+a');
    await page.keyboard.insertText(text);
  };
  const edit = async (name: string, link = 'Edit') => {
    await follow('Hooks');
    await follow(name);
    await follow(link);
    await source().waitFor();
  };
  const leave = async () => {
    await follow('Hooks');
    await button('Leave').click();
  };
  /** Double-clicks a dialog's button, and returns the list that gathers each POST to `path` from then on. */
  const confirmTwice = async (name: string, path: string) => {
    const sent: string[] = [];
    page.on('request', (request) => {
      if (request.method() === 'POST' && request.url().endsWith(path)) sent.push(request.url());
    });
    await button(name, dialog()).dblclick({ delay: 100 });
    return sent;
  };
  const upload = (name: string, text: string) =>
    page
      .locator('input[type=file]')
      .setInputFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(text) });

  beforeAll(async () => {
    const { stdout } = await deployment.repo.run(['dashboard']);
    ({ page, mishaps } = await visit(browser, /http\S+#\S+/.exec(stdout)?.[0] ?? ''));
    await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  });
  afterEach(() => {
    expect(mishaps.splice(0)).toEqual([]);
  });
  afterAll(() => page.close());

  it('shows a clash of names at once, and creates one hook with no history, however often Save is clicked', async () => {
    const { hooks } = deployment.api;
    await create('reused', 'once:more');
    await deployment.fire('once:more');
    await hooks.delete('reused');
    await follow('Hooks');
    await follow('New hook');
    await rewrite(`name: filed\ntrigger: once:more\n${ACTIONS}`);
    await shows('Line 1: hook "filed" in .hookline/hooks.yaml has that name');
    await rewrite(`name: reused\nenabled: false\ntrigger: once:more\n${ACTIONS}`);
    await shows('a deleted hook once had this name');
    await button('Save').click();
    await shows('0 gained, 0 lost, 0 changed, 0 unchanged');
    const sent = await confirmTwice('Save', '/v1/hooks');
    await shows('Saved reused. It is disabled');
    await shows('version 1, disabled', panel('Changes'));
    expect(await hooks.get('reused')).toMatchObject({ version: 1, executionCount: 0 });
    expect(sent).toHaveLength(1);

    await page.getByRole('switch').click();
    await shows('version 2, enabled', panel('Changes'));
  });

  it('asks before Back loses an edit that follows a save @slow', async () => {
    await follow('Edit');
    await source().press('End');
    await page.keyboard.type('-again');
    await page.evaluate('history.back()');
    await button('Keep editing', dialog()).click();
    expect(await written()).toContain('name: reused-again');
    await leave();
  });

  it('runs a hook once for a double click @slow', async () => {
    await button('Run', page.getByRole('row', { name: /reused/ })).click();
    const sent = await confirmTwice('Run', '/run');
    await shows('succeeded', panel('Trace'));
    expect(sent).toHaveLength(1);
  });

  it('backtests a new debounce as only that, and refuses a stale save until the other change is given up @slow', async () => {
    const { hooks } = deployment.api;
    await create('shared', 'it:happened');
    await deployment.fire('it:happened');
    await edit('shared');
    await rewrite(`${await written()}debounce: 5s`);
    await button('Save').click();
    await shows('1 changed');
    expect(await dialog().locator('ins, del').allTextContents()).toEqual([
      expect.stringMatching(/^\+ debounce/),
    ]);

    await hooks.edit('shared', { enabled: false });
    await button('Save', dialog()).click();
    await shows('is at version 2, not 1', dialog());
    await shows('+ enabled: false', dialog());
    expect(await hooks.get('shared')).toMatchObject({ version: 2, enabled: false });
    await isAccessible();

    await dialog().getByLabel('Replace version 2').check();
    await button('Save', dialog()).click();
    await shows('Saved shared. It is in force.');
    expect(await hooks.get('shared')).toMatchObject({ version: 3, debounce: { wait: 5000 } });
  });

  it('saves as new a hook that was deleted meanwhile, and shows the versions of the deleted one @slow', async () => {
    const { hooks } = deployment.api;
    await follow('Edit');
    await source().waitFor();
    const { id } = await hooks.delete('shared');
    await shows('This hook has been deleted since you opened it');
    await button('Save as new').click();
    await button('Save as new', dialog()).click();
    await shows('version 1 by', panel('Changes'));
    expect((await hooks.get('shared')).id).not.toBe(id);

    await page.goBack();
    await shows('This hook was deleted');
    await shows('version 3, enabled', panel('Changes'));
    await shows('debounce: 5s', panel('Last definition'));
  });

  it("copies a file's hook in a form that applies there with its id, and shows the file's errors @slow", async () => {
    await edit('filed', 'Try an edit');
    await rewrite(`name: refiled\ntrigger: never:thrice\n${ACTIONS}`);
    await button('Copy').click();
    await shows('Copied.');
    const pasted = FIRST + (await page.evaluate<string>('navigator.clipboard.readText()'));
    await deployment.define('hooks.yaml', pasted);
    await until('the edit to apply', async () => (await deployment.api.hooks.get(ID)).name === 'refiled');

    await deployment.define('hooks.yaml', pasted.replace('trigger', 'triger'));
    await shows('.hookline/hooks.yaml:3:7 unknown key "triger"');
    await follow('Hooks');
    await page.getByRole('heading', { name: 'Hooks' }).waitFor();
    await shows('.hookline/hooks.yaml:3:7 unknown key "triger"');
  });

  it('says what an import left unchanged, and the line and the clash of what it refused @slow', async () => {
    const { id } = await create('notify');
    await upload(
      'mine.yaml',
      `${FIRST}    - { id: ${id}, name: alert, trigger: a:b, ${ACTIONS} }\n    - { name: refiled, trigger: a:b, ${ACTIONS} }`,
    );
    await shows('Nothing imported: 1 unchanged, 2 refused');
    expect(await dialog().locator('tbody tr').allTextContents()).toEqual([
      expect.stringMatching(/^refused5alertits id is that of hook "notify"/),
      expect.stringMatching(/^refused6refiled.*give the entry another name/),
      'unchanged2first',
    ]);
    await button('Close').click();

    await upload('cut.json', '[\n  {\n    "name": "a",\n    "trig');
    await shows('cut.json:4:10 the JSON ends before its brackets are closed');
  });

  it('helps to write a hook, and says what is wrong with it @slow', async () => {
    await follow('Hooks');
    await follow('New hook');
    await shows('No problems.');
    const starter = await written();
    await panel('Variables').getByTitle('Insert {{taskId}}').click();
    await shows('First put the cursor in the value');
    await button('task:approved', panel('Triggers')).click();
    expect(await written()).toBe(starter.replace('task:submit', 'task:approved'));

    await source().press('ControlOrMeta+a');
    await page.keyboard.type('trigger: task:lan');
    await page.getByRole('option', { name: 'task:landed' }).click();
    await page.keyboard.type("\nname: '{{chainI");
    expect(await written()).toBe("trigger: task:landed\nname: '{{chainI}}");
    await page.getByRole('option', { name: 'chainId', exact: true }).click();
    await panel('Variables').getByTitle('Insert {{taskId}}').click();
    expect(await written()).toBe("trigger: task:landed\nname: '{{chainId}}{{taskId}}");

    await rewrite(`name: filed\ntrigger: task:submit\n${ACTIONS}`);
    await shows('hook "refiled" once had this name');
    await rewrite(`name: a\non: task:submit\n${ACTIONS}`);
    await shows('Line 2: unknown key "on"; did you mean "trigger"?');
    await shows('First fix the error on line 2.');
    expect(await button('Save').isDisabled()).toBe(true);
    await rewrite('name: a\ndescription: Review needed: {{taskId}}');
    await shows('Line 2: a value that holds a colon needs quotes');
    await leave();
  });

  it('offers the mended hook for the retry of its failed execution @slow', async () => {
    const { hooks } = deployment.api;
    const running = (command: string) => ({ actions: [{ type: 'command', command }] });
    await hooks.create({ name: 'typo', trigger: 'try:it', ...running('ture') });
    await open(`executions/${(await deployment.fire('try:it')).executionId}`);
    await button('Retry').waitFor();
    await hooks.edit('typo', running('true'));
    await button('Retry as it ran').waitFor();
    await button('Retry with the edited hook').click();
    await shows('succeeded', page.locator('header'));
  });

  it('imports an unnamed hook beside another, once, and says what differs only in being on @slow', async () => {
    const { hooks } = deployment.api;
    const unnamed = (content: string) => ({ trigger: 'un:named', actions: [{ ...actions[0], content }] });
    await hooks.create(unnamed('Mine'));
    await hooks.edit('first', { enabled: false });
    await follow('Hooks');
    const entries = [unnamed('Theirs'), unnamed('Mine'), { name: 'first', trigger: 'never:once', actions }];
    for (const result of ['created', 'unchanged']) {
      await upload('theirs.json', JSON.stringify(entries));
      await dialog().waitFor();
      expect(await dialog().locator('tbody tr').allTextContents()).toEqual([
        expect.stringMatching(/^unchanged1first.*switched off here/),
        `${result}1on-un-named-2`,
        'unchanged1on-un-named',
      ]);
      await button('Close').click();
    }
  });

  it("writes a schedule, keeps a trigger of one's own, and asks before a sign-out loses it @slow", async () => {
    await follow('New hook');
    await button('schedule:due', panel('Triggers')).click();
    expect(await written()).toMatch(/^name: .*\nschedule: '0 2 \* \* \*'\nactions/);
    await rewrite(`${ACTIONS}\ntrigger: `);
    await page.keyboard.type('ready');
    await page.getByRole('option', { name: 'task:ready' }).waitFor();
    await page.keyboard.press('Enter');
    expect(await written()).toContain('trigger: ready\n');
    await rewrite(`trigger: nightly\n${ACTIONS}`);
    await shows('nothing in this workspace emits "nightly"');

    await page.getByTitle('Sign out').click();
    await button('Keep editing', dialog()).click();
    expect(await written()).toContain('nightly');
    await page.getByTitle('Sign out').click();
    await button('Leave').click();
    await button('Sign in').waitFor();
    await page.evaluate(
      `location.hash = '${new URL((await deployment.repo.run(['dashboard'])).stdout).hash}'`,
    );
    await source().waitFor();
  });

  it.each([
    [
      'kept.yaml',
      `x-say: &say { type: post_message, target: log, content: Hi }
hooks:
  # The first
  - &base
    name: kept # Since May
    # Seldom
    trigger: never:old
    actions: [*say]
  - { <<: *base, name: follower }
`,
    ],
    [
      'kept.json',
      `[\n  {\n    "name": "listed",\n    "trigger": "never:old",\n    "actions": ${JSON.stringify(actions)}\n  },\n  null\n]\n`,
    ],
  ])('copies an edit of a hook in %s so that nothing else in the file changes @slow', async (name, text) => {
    await deployment.define(`hooks/${name}`, text);
    await edit(/"?name"?: "?(\w+)/.exec(text)?.[1] ?? '', 'Try an edit');
    await rewrite((await written()).replace('never:old', 'never:new'));
    await button('Copy').click();
    const notice = await page.getByText('Paste it over').textContent();
    const [first = 0, last = 0] = notice?.match(/\d+/g)?.map(Number) ?? [];
    const copied = await page.evaluate<string>('navigator.clipboard.readText()');
    const pasted = text.split(/(?<=\n)/).toSpliced(first - 1, last - first + 1, copied);
    expect(pasted.join('')).toBe(text.replace('never:old', 'never:new'));
  });
});
