import { afterAll, afterEach, beforeAll, expect, it } from '@jest/globals';
import type { Browser, Page } from 'playwright-core';
import { launchBrowser, visit } from './harness/browser.js';
import { controlsOf } from './harness/dashboard-page.js';
import { inEachMode } from './harness/in-each-mode.js';
import { scriptedTeam, TEAM_FILES } from './harness/scripted-team.js';
import { until } from './harness/until.js';

inEachMode({ files: TEAM_FILES, usesGit: true, quickly: 'embedded' }, (hookline) => {
  const { repo } = hookline;
  const { does, promptsOf } = scriptedTeam(hookline);
  let browser: Browser | undefined;
  let page: Page;
  let mishaps: string[] = [];
  const { open, press, confirm, shows, notifies, isAccessible } = controlsOf(hookline, () => page);
  const fill = (label: string, text: string) => page.getByRole('dialog').getByLabel(label).fill(text);
  beforeAll(() => void repo.commit('Start'));
  afterEach(() => {
    expect(mishaps.splice(0)).toEqual([]);
  });
  afterAll(() => browser?.close());

  it('plans a request, shows its branch, and takes, releases and reverts a task @slow', async () => {
    browser = await launchBrowser();
    ({ page, mishaps } = await visit(browser, (await repo.run(['dashboard'])).stdout));
    does(
      'planner',
      '',
      'hookline task add cart/tests --tests-first; hookline task add cart/total; hookline task add cart/docs',
    );
    does('impl', 'cart/tests', `echo 'test -e total.txt' > checks/cart.sh; submit`);
    does('impl', 'cart/total', 'first && await never; touch total.txt; submit');
    await page.getByRole('link', { name: 'Work', exact: true }).click();
    await press('Plan a request');
    await fill('What is wanted', 'Add up the cart');
    await fill('A name for its chain', 'cart');
    await confirm('Plan it');
    await shows('tests first');
    // The page shows each task as the planner adds it, so the plan is whole only once it needs a person.
    await until('the whole plan', async () =>
      (await hookline.api.attention.list()).items.some(({ kind }) => kind === 'approval'),
    );
    await page.reload();
    await shows('cart/docs');
    await press('Approve');
    await until('the second author', () => promptsOf('impl', 'cart/total') !== '');

    await open('work/chains/cart');
    await shows('Its branch hookline/chain/cart has 1 task to land, and fails verify so far.');
    await open('work/tasks/cart/total');
    await press('Take');
    await confirm('Take');
    await shows('hookline task take cart/total');
    await shows(/worktrees\/tasks\/cart\/total/);
    await isAccessible();
    await press('Release');
    await fill('Reason', 'Round it down');
    await confirm('Release');
    await hookline.taskReaches('cart/docs', 'done');
    expect(promptsOf('impl', 'cart/total')).toContain('Round it down');

    does('impl', 'revert-cart-total', 'echo true > checks/cart.sh; submit');
    await press('Revert');
    await fill('Reason', 'It overcharges');
    await confirm('Revert');
    await notifies('Task revert-cart-total takes it out. These build on it: cart/docs (done).');
    await hookline.taskReaches('cart/total', 'reverted');
    await shows('It overcharges');
  });
});
