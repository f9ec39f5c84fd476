import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, it } from '@jest/globals';
import type { Browser, Page } from 'playwright-core';
import { PACKAGE_DIR } from '#workspace';
import { launchBrowser, visit } from './harness/browser.js';
import { controlsOf } from './harness/dashboard-page.js';
import { IS_FULL_RUN } from './harness/full-run.js';
import { inEachMode } from './harness/in-each-mode.js';
import { until } from './harness/until.js';

/** Plays every role, and answers as Claude Code does, with a cost. The tests move the tasks. */
const AGENT = `
prompt=$(cat)
say() { printf '{"type":"result","subtype":"success","result":"%s","total_cost_usd":0.25}\\n' "$1"; }
case "$HOOKLINE_ROLE $prompt" in
  planner*'last rejected'*) say "Replanned: $(echo "$prompt" | grep -A2 'last rejected' | tail -n 1)" ;;
  planner*) hookline task add shop/cart --title 'Add the cart' --body 'Keep it small.' >&2; say 'One task: the cart.' ;;
  *Turquoise*) say Thanks ;;
  *'Ask first'*) hookline ask 'Which colour?' --option Red --option Turquoise >&2; say Asked ;;
  *'Add a test'*) echo 'tested <b>' >> cart.txt; say 'Added a test.' ;;
  *) echo 'a full cart' > cart.txt; say 'Filled the cart.' ;;
esac`;

const files = {
  '.gitignore': '.hookline\n',
  'cart.txt': 'an empty cart\n',
  '.hookline/config.yaml': JSON.stringify({
    landing: { into: 'main', verify: ['true'] },
    worktree: { root: '../worktrees' },
    roles: { planner: {}, impl: { worktree: true }, tired: { runner: 'limited' } },
    runners: {
      script: { type: 'claude', command: ['sh', '-c', '$HOME/agent'] },
      limited: { command: ['sh', '-c', 'echo "{\\"retryAt\\": \\"$(cat $HOME/reset)\\"}"; exit 75'] },
    },
    defaultRunner: 'script',
  }),
  '.hookline/hooks.yaml': `
    - { trigger: [task:start, task:reject], when: { chainId: shop }, actions: [{ type: spawn_agent, role: impl }] }
    - { name: lint, trigger: task:submit, timing: before, when: { chainId: shop }, actions: [{ type: command, command: echo 0 problems }] }`,
  '.hookline/workflows/feature.yaml': readFileSync(
    join(PACKAGE_DIR, 'examples/starter/workflows/feature.yaml'),
    'utf8',
  ),
  '.hookline/workflows/gates.yaml':
    'stages: [{ name: one, gate: human_approval }, { name: two, gate: human_approval }]',
  '.hookline/workflows/checked.yaml':
    'stages: [{ name: check, gate: { type: verification_pass, commands: ["false"] } }]',
  '.hookline/workflows/unasked.yaml':
    'stages: [{ name: wait, gate: { type: human_approval, agentTriggered: true } }]',
};

let browser: Browser;
beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(() => browser.close());

inEachMode({ files, usesGit: true, quickly: 'embedded' }, (deployment) => {
  const { repo } = deployment;
  let page: Page;
  let mishaps: string[];
  const { open, panel, button, press, pressTwice, confirm, shows, notifies, isAccessible, onPhone } =
    controlsOf(deployment, () => page);
  const link = (name: string) => page.getByRole('link', { name, exact: true });
  const fill = (label: string, text: string) => page.getByRole('dialog').getByLabel(label).fill(text);
  const giveReason = async (command: string, reason: string) => {
    await press(command);
    await fill('Reason', reason);
    await confirm(command);
  };
  const task = (id: string) => deployment.api.tasks.get(id);
  const agentEnds = (run: number) =>
    until(
      `run ${run} to end`,
      async () => (await task('shop/cart')).sessions[run - 1]?.status === 'completed',
    );
  const looksRight = async () => {
    if (!IS_FULL_RUN) return;
    await isAccessible();
    await onPhone(isAccessible);
  };

  beforeAll(async () => {
    repo.script('../agent', AGENT);
    repo.commit('Start');
    ({ page, mishaps } = await visit(browser, (await repo.run(['dashboard'])).stdout));
  });
  afterEach(() => {
    expect(mishaps.splice(0)).toEqual([]);
  });
  afterAll(() => page.close());

  it('starts the starter workflow, shows its plan, and sends that back to the planner', async () => {
    await link('Work').click();
    await press('Start workflow');
    await page.getByLabel('Template').selectOption('feature');
    await fill('What is wanted', 'Let people shop');
    await confirm('Start workflow');
    await shows('Waiting: Build this plan?');
    await shows('One task: the cart.', panel("The planner agent's answer"));
    await shows('Keep it small.', panel('Chain shop'));

    await giveReason('Send back', 'Think of coupons');
    await shows('Replanned: Think of coupons');
    await shows(/Sent back in plan by Zoë Tester.*Think of coupons/, panel('Sent back'));
    await shows('Waiting: Build this plan?');
    await looksRight();
    await press('Approve');
    await notifies('Workflow WF-1 is in stage build');
  });

  it('reviews a task on one page, and lands the commit that is on it @slow', async () => {
    await link('Open task shop/cart').click();
    await agentEnds(1);
    await press('Submit');
    await press('Open the new commit');
    await shows('a full cart', panel('Changes'));
    await giveReason('Reject', 'Add a test');
    await notifies('is rejected, and in-progress again');
    await agentEnds(2);
    const { commitHash = '' } = await deployment.api.tasks.submit('shop/cart');
    await shows(commitHash.slice(0, 8), panel('Details'));
    await press('Open the new commit');
    await shows('tested <b>', panel('Changes'));
    await shows(/Rejected by Zoë Tester.*Add a test/, panel('Review'));
    await shows('$0.50 in all', panel('Sessions'));
    await panel('Guards').getByText('lint').click();
    await shows('0 problems', panel('Guards'));
    await looksRight();

    await deployment.api.pause();
    await press(`Approve ${commitHash.slice(0, 8)}`);
    await notifies('Task shop/cart is landing.');
    await link('Plan').click();
    await shows('Add the cart', panel('Landing queue'));
    await press('Resume work');
    await until('it to land', async () => (await task('shop/cart')).approvedCommit === commitHash);
  });

  it("shows the morning's landed work and cost, and sends the last gate back to the planner @slow", async () => {
    await link('Overview').click();
    await shows('Add the cart', panel('Landed'));
    await shows(/impl.*\$0\.50/, panel('Cost by role'));
    await shows(/shop\/cart.*\$0\.50/, panel('Cost by task'));
    await shows('$1.00', panel('Cost by day'));
    await shows('Accept the work?', panel('Needs a person'));
    await looksRight();
    await link('Review').click();
    await shows('tested <b>', panel('Chain shop'));
    await looksRight();
    await giveReason('Send back', 'No coupons yet');
    await shows('Replanned: No coupons yet');

    await shows('Waiting: Build this plan?');
    await giveReason('Discard', 'Not this year');
    await shows(/Discarded by Zoë Tester.*Not this year/);
  });

  it('takes a double click as one decision @slow', async () => {
    const start = async () => (await deployment.api.workflows.start({ template: 'gates' })).id;
    const [first, second] = [await start(), await start()];
    const stageOf = async (id: string) => {
      const { stageName, status } = await deployment.api.workflows.get(id);
      return `${status} in ${stageName}`;
    };
    await open(`work/workflows/${first}`);
    await pressTwice(button('Approve'), () => shows('approved by Zoë Tester', panel('Stages')));
    await link('Overview').click();
    await until('both buttons', async () => (await button('Approve').count()) === 2);
    expect(await stageOf(first)).toBe('active in two');
    await pressTwice(button('Approve').first(), async () => {
      await shows(`${second}, in stage two`);
      await until('both buttons', async () => (await button('Approve').count()) === 2);
    });

    await deployment.api.tasks.add({ id: 'twice' });
    await open('work/tasks/twice');
    await pressTwice(button('Start'), () => button('Submit').waitFor());
    await button('Submit').click({ trial: true });
    expect([await stageOf(first), await stageOf(second), (await task('twice')).status]).toEqual([
      'active in two',
      'active in two',
      'in-progress',
    ]);
  });

  it('keeps a reason when someone else moves the task, and gives it to no later submission unasked @slow', async () => {
    const { tasks } = deployment.api;
    await tasks.submit('twice');
    await press('Reject');
    await fill('Reason', 'Half a thought');
    await tasks.reject('twice');
    await shows('This has changed since you opened it.');
    await tasks.submit('twice');
    await confirm('Reject');
    await shows('task twice has changed since you saw it, and is now in-review');
    expect(await page.getByLabel('Reason').inputValue()).toBe('Half a thought');
    await confirm('Go back');

    await tasks.reject('twice');
    const { version } = await tasks.submit('twice').then(() => task('twice'));
    await open('work/tasks/twice');
    await giveReason('Reject', 'Still wrong');
    await notifies('Task twice is blocked, after 3 rejections.');
    await expect(tasks.retry('twice', undefined, { ifVersion: version })).rejects.toMatchObject({
      code: 'conflict',
    });
  });

  it('adds, edits, cancels and retries a task, and draws what it depends on @slow', async () => {
    await link('Plan').click();
    await press('Add task');
    await fill('Id', 'constructor');
    await fill('Title', 'Follow up');
    await fill('Depends on', 'thrice');
    await confirm('Add task');
    await shows('there is no task thrice');
    await fill('Depends on', 'twice, shop/cart');
    await confirm('Add task');
    const node = (name: RegExp) => panel('Dependencies').getByRole('link', { name });
    const [before, after] = [
      await node(/^twice/).boundingBox(),
      await node(/^Follow up.*after twice, shop.cart/).boundingBox(),
    ];
    expect(after?.x).toBeGreaterThan((before?.x ?? Infinity) + (before?.width ?? 0));
    await looksRight();

    await node(/^Follow up/).click();
    await press('Edit');
    await fill('Description', 'Tidy up.');
    await fill('Priority', '3');
    await confirm('Save');
    await shows('Tidy up.', panel('Description'));
    expect(await button('Start').count()).toBe(0);
    await press('Cancel task');
    await fill('Reason', 'Out of scope');
    await deployment.api.tasks.edit('constructor', { title: 'Follow up soon' });
    await shows('Follow up soon');
    await confirm('Cancel task');
    await shows('has changed since you saw it');
    await confirm('Cancel task');
    await shows(/Cancelled by Zoë Tester.*Out of scope/);
    await press('Retry');
    await notifies('is tried again');
    expect(await task('constructor')).toMatchObject({
      status: 'todo',
      priority: 3,
      dependsOn: ['twice', 'shop/cart'],
    });
  });

  it("shows another's change to a task that is being edited, and keeps it where nothing was typed", async () => {
    await deployment.api.tasks.add({ id: 'shared', title: 'Old title', body: 'Old text' });
    await open('work/tasks/shared');
    await press('Edit');
    await fill('Description', 'My text');
    await deployment.api.tasks.edit('shared', { title: 'Their title', body: 'Their text' });
    await shows('+ body: Their text', page.getByRole('dialog'));
    await confirm('Save');
    await shows('has changed since you saw it');
    await confirm('Save');
    await notifies('Saved task shared.');
    expect(await task('shared')).toMatchObject({ title: 'Their title', body: 'My text' });
  });

  it('answers a question from the Overview, and says when a parked runner resets @slow', async () => {
    repo.write('../reset', new Date(Date.now() + 3 * 3_600_000).toISOString());
    await deployment.api.sessions.create({ role: 'tired' });
    const { sessionId } = await deployment.api.sessions.create({ role: 'asker', prompt: 'Ask first' });
    await link('Overview').click();
    await shows(/limited.*1 session.*resets .* in 2h 5/, panel('Parked runners'));
    await shows('Which colour?', panel('Needs a person'));
    await looksRight();
    await press('Turquoise');
    await until(
      'the agent to go on',
      async () => (await deployment.api.sessions.get(sessionId)).output?.stdout === 'Thanks',
    );
    await page.getByText('Which colour?').waitFor({ state: 'detached' });
  });

  it('has a button exactly when the server would take its command, and says what came of it @slow', async () => {
    const { workflows, chains } = deployment.api;
    const show = async (template: string, text: string) => {
      const { id } = await workflows.start({ template });
      await open(`work/workflows/${id}`);
      await shows(text);
      return id;
    };
    await show('unasked', 'nobody has made a request');
    expect(await button('Approve').count()).toBe(0);
    await press('Request approval');
    await button('Approve').waitFor();

    const checked = await show('checked', 'verification ended as failed');
    await press('Advance');
    await notifies(/is held in stage check: verification ended as failed|verification has not finished/);
    const { executionId } = await until('the check', async () => {
      const { waiting } = await workflows.get(checked);
      return waiting?.for === 'retry' && waiting;
    });
    await open(`executions/${executionId}`);
    await button('Retry').waitFor();
    await workflows.transition(checked, 'cancel');
    await button('Retry').waitFor({ state: 'detached' });

    repo.write(
      '.hookline/config.yaml',
      repo.read('.hookline/config.yaml').replace(',"defaultRunner":"script"', ''),
    );
    await deployment.define(
      'workflows/idle.yaml',
      'stages: [{ name: write, role: writer, initPrompt: Write. }]',
    );
    await until('the template', async () =>
      (await workflows.templates()).items.some(({ name }) => name === 'idle'),
    );
    await show('idle', 'its writer agent has not started');
    await press('Advance');
    await notifies('is completed');

    await deployment.define(
      'workflows/rework.yaml',
      'stages: [{ name: build, gate: { type: chain_complete, chainId: shop } }, { name: accept, gate: human_approval }]',
    );
    await until('the template', async () =>
      (await workflows.templates()).items.some(({ name }) => name === 'rework'),
    );
    const rework = await show('rework', 'It needs approval');
    await giveReason('Send back', 'More');
    await button('Advance').waitFor();
    await open('work/chains/shop');
    await giveReason('Reject', 'It lacks coupons');
    await shows(/Rejected by Zoë Tester.*It lacks coupons/);
    expect((await chains.get('shop')).allowed).toEqual(['approve']);
    await open(`work/workflows/${rework}`);
    await shows('chain shop was rejected');
    expect(await button('Advance').count()).toBe(0);
  });

  it('keeps an open dialog and a message through a restart, and then sends them @slow', async () => {
    await open('work/tasks/twice');
    const message = page.getByRole('textbox', { name: 'Message' });
    await message.fill('Mind the gap');
    await shows('Live');
    const startAll = await deployment.stopAll('SIGKILL');
    await shows('The connection to Hookline is lost');
    await press('Send');
    await notifies('the server does not answer');
    await giveReason('Cancel task', 'Enough');
    await shows('the server does not answer', page.getByRole('dialog'));
    await startAll();
    await until('the errors to go', async () => (await page.getByText('does not answer').count()) === 0);

    await confirm('Cancel task');
    await shows(/Cancelled by Zoë Tester.*Enough/);
    await press('Send');
    await shows('Mind the gap', page.getByRole('list', { name: 'Messages' }));
  });
});
