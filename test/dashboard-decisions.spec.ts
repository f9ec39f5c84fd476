import { afterAll, afterEach, beforeAll, expect, it } from '@jest/globals';
import type { Browser, Page, Route } from 'playwright-core';
import { launchBrowser, visit } from './harness/browser.js';
import { controlsOf } from './harness/dashboard-page.js';
import { inEachMode } from './harness/in-each-mode.js';
import { scriptedTeam, TEAM_FILES, teamConfig } from './harness/scripted-team.js';
import { until } from './harness/until.js';

/** Nothing starts by itself, and no agent reviews. */
const files = {
  ...TEAM_FILES,
  '.hookline/config.yaml': JSON.stringify({ ...(JSON.parse(teamConfig()) as object), autostart: undefined }),
  '.hookline/hooks.yaml': `
    - { trigger: task:start, actions: [{ type: spawn_agent, role: impl }] }
    - { name: may-start, trigger: task:start, timing: before, actions: [{ type: command, command: 'true' }] }`,
  '.hookline/workflows/gates.yaml':
    'stages: [{ name: one, gate: human_approval }, { name: two, gate: human_approval }]',
  '.hookline/workflows/release.yaml': `
    stages:
      - { name: write, role: writer, initPrompt: Write the notes. }
      - name: decide
        onEnter: [{ type: command, command: echo 3 checks passed }, { type: spawn_agent, role: planner }]
        gate:
          type: human_approval
          options: [{ label: Ship it, action: advance }, { label: Drop it, action: discard }]`,
};

let browser: Browser;
beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(() => browser.close());

inEachMode({ files, usesGit: true, quickly: 'embedded' }, (hookline) => {
  const { repo } = hookline;
  const { does } = scriptedTeam(hookline);
  let page: Page;
  let mishaps: string[];
  const { open, panel, button, press, clickAfter, confirm, shows, notifies } = controlsOf(
    hookline,
    () => page,
  );
  const field = (label: string) => page.getByRole('dialog').getByLabel(label, { exact: true });

  beforeAll(async () => {
    repo.commit('Start');
    ({ page, mishaps } = await visit(browser, (await repo.run(['dashboard'])).stdout));
  });
  afterEach(() => {
    expect(mishaps.splice(0)).toEqual([]);
  });

  it('shows and keeps what a task waits for when it is edited @slow', async () => {
    const { tasks } = hookline.api;
    const dependenciesOf = async (id: string) => (await tasks.get(id)).dependsOn;
    await tasks.add({ id: 'setup' });
    await tasks.add({ id: 'cart', chainId: 'shop', dependsOn: ['setup'] });
    await open('plan');
    await press('Add task');
    await field('Id').fill('shop/setup');
    await confirm('Add task');
    await notifies('Added task shop/setup');

    await open('work/tasks/shop/cart');
    await press('Edit');
    await field('Title').fill('Add the cart');
    await confirm('Save');
    await notifies('Saved');
    await tasks.edit('shop/cart', { dependsOn: ['setup'] });
    expect(await dependenciesOf('shop/cart')).toEqual(['setup']);

    await open('work/tasks/shop/setup');
    await press('Edit');
    await field('Depends on').fill(
      `${await field('Depends on').inputValue()}, ${(await tasks.add({ id: 'logo' })).id}`,
    );
    await confirm('Save');
    await notifies('Saved');
    expect(await dependenciesOf('shop/setup')).toEqual(['shop/cart', 'logo']);
  });

  it('finds out what came of a command whose answer was lost @slow', async () => {
    const { id } = await hookline.api.workflows.start({ template: 'gates' });
    await open(`work/workflows/${id}`);
    await shows('Live');
    const loseAnswer = async (route: Route) => {
      await route.fetch();
      await route.abort();
    };
    await page.route('**/approve', loseAnswer, { times: 1 });
    await press('Approve');
    await notifies(`Workflow ${id} is in stage two`);
    expect(await hookline.api.workflows.get(id)).toMatchObject({ status: 'active', stageName: 'two' });
  });

  it("has at a gate what its onEnter gave, and the gate's own labels @slow", async () => {
    does('writer', '', 'if first; then exit 1; fi');
    does('planner', '', 'echo Nothing is risky.');
    const { id } = await hookline.api.workflows.start({ template: 'release' });
    await open(`work/workflows/${id}`);
    await press('Advance');
    await shows(/Advanced by Zoë Tester/, panel('History'));
    await shows('3 checks passed');
    await shows('Nothing is risky.', panel("The planner agent's answer"));
    await button('Drop it').waitFor();
    await press('Ship it');
    await notifies('is completed');
  });

  it('finds an event by a part of its type, and the workflow that waits among ten @slow', async () => {
    const { workflows } = hookline.api;
    await hookline.api.emit({ type: 'order:placed' });
    await open('events');
    for (const [typed, found] of [
      ['task', 'task:created'],
      ['Order:Placed', 'order:placed'],
    ] as const) {
      await page.getByLabel('Type').fill(typed);
      await page.keyboard.press('Enter');
      await until(`only types like ${typed}`, async () => {
        const types = await page.locator('tbody a').allTextContents();
        return types.includes(found) && types.every((type) => type.includes(typed.toLowerCase()));
      });
    }

    for (let count = 0; count < 8; count++)
      await workflows.transition((await workflows.start({ template: 'gates' })).id, 'cancel');
    await open('work');
    await page.getByLabel('Which workflows').selectOption('Those that need a person');
    await shows('WF-1', panel('Workflows').getByRole('row', { name: /needs a person/ }));
    await workflows.transition('WF-1', 'cancel');
  });

  it('traces who started a task, and the guard that let them @slow', async () => {
    await open('work/tasks/logo');
    await press('Start');
    await hookline.taskReaches('logo', 'in-review');
    const [started] = (await hookline.api.events.list({ type: 'task:started' })).items;
    await open(`events/${started?.position}`);
    await shows(/logo · by Zoë Tester · .*\d:\d\d/, panel('Trace'));
    await shows('may-start', panel('Trace'));
  });

  it("offers no retry of a task that waits for a person's review @slow", async () => {
    await hookline.api.tasks.edit('logo', { title: 'Draw the logo' });
    await open('');
    await shows(/approval.*logo Draw the logo.*waits for your review/, panel('Needs a person'));
    await panel('Needs a person').getByRole('link', { name: 'Review' }).click();
    await button('Reject').waitFor();
    expect(await button('Retry').count()).toBe(0);

    does('impl', 'logo', 'true');
    await hookline.api.tasks.reject('logo', 'It conflicts in logo.txt.\nMend it.');
    await hookline.api.tasks.retry('logo');
    await hookline.needsYou('it had been sent back: It conflicts in logo.txt.');
    await hookline.api.tasks.cancel('logo');
  });

  it("shows a question whole, and gives no answer to the one that takes another's place @slow", async () => {
    const { tasks, questions } = hookline.api;
    const ask = async (id: string) => {
      does(
        'impl',
        id,
        `if first; then hookline ask '${id}?\n2\n3\n4\nYes deletes the orders.' --option yes; else submit; fi`,
      );
      await tasks.add({ id });
      await tasks.start(id);
      return (await hookline.needsYou(`${id} asks`)).questionId ?? '';
    };
    const asked = [await ask('one'), await ask('two')];
    await open('plan');
    await shows(/asking\s*one/, panel('Dependencies'));
    await open('');
    const row = panel('Needs a person').getByRole('listitem').filter({ hasText: 'asks' }).first();
    expect(
      await row
        .locator('p')
        .evaluate(
          (text: { scrollHeight: number; clientHeight: number }) => text.scrollHeight - text.clientHeight,
        ),
    ).toBe(0);

    const [gone, left] = (await row.textContent())?.includes('one?') ? ['one', 'two'] : ['two', 'one'];
    await clickAfter(button('yes', row), async () => {
      await questions.answer(asked[gone === 'one' ? 0 : 1] ?? '', 'yes');
      await shows(`${left}?`, row);
    });
    await notifies(`Nothing was sent: ${gone} no longer needs that`);
    expect((await tasks.get(left)).waitingFor?.kind).toBe('question');
  });

  it('asks before it starts the chain of a discarded workflow @slow', async () => {
    const { workflows, chains, tasks } = hookline.api;
    const { id: workflowId } = await workflows.start({ template: 'gates' });
    await chains.add({ id: 'unwanted', workflowId });
    await tasks.add({ id: 'a', chainId: 'unwanted' });
    await workflows.transition(workflowId, 'discard');
    await open('work/chains/unwanted');
    await page.locator('button:not(.primary)', { hasText: 'Start' }).click();
    await shows(`Its workflow ${workflowId} was discarded`, page.getByRole('dialog'));
  });
});
