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
  const { open, panel, button, press, confirm, shows, notifies } = controlsOf(hookline, () => page);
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
});
