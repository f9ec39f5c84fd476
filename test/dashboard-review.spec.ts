import { afterAll, afterEach, beforeAll, expect, it } from '@jest/globals';
import type { Browser, Page } from 'playwright-core';
import { launchBrowser, visit } from './harness/browser.js';
import { controlsOf } from './harness/dashboard-page.js';
import { inEachMode } from './harness/in-each-mode.js';
import { scriptedTeam, TEAM_FILES, teamConfig } from './harness/scripted-team.js';
import { until } from './harness/until.js';

/** No agent reviews: that is left to the person at the page. */
const files = {
  ...TEAM_FILES,
  '.hookline/config.yaml': JSON.stringify({ ...(JSON.parse(teamConfig()) as object), autostart: 10 }),
  '.hookline/hooks.yaml':
    '- { trigger: [task:start, task:reject], actions: [{ type: spawn_agent, role: impl }] }',
  'gone.png': '\0old',
  'run.sh': 'true\n',
  'link.txt': 'text\n',
  'lines.txt': 'a\nb\n',
};

let browser: Browser;
beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(() => browser.close());

inEachMode({ files, usesGit: true, quickly: 'embedded' }, (hookline) => {
  const { repo } = hookline;
  const { does, promptsOf } = scriptedTeam(hookline);
  let page: Page;
  let mishaps: string[];
  const { open, panel, button, press, confirm, shows, notifies, isAccessible, onPhone } = controlsOf(
    hookline,
    () => page,
  );
  const approve = () => page.getByRole('button', { name: /^Approve/ });
  const file = (path: string) =>
    page.locator('details').filter({ has: page.getByText(path, { exact: true }) });
  const submitted = async (id: string, lines: string) => {
    does('impl', id, `${lines}\nsubmit`);
    await hookline.api.tasks.add({ id });
    await hookline.taskReaches(id, 'in-review');
  };
  const resubmitted = async (id: string) => {
    await hookline.api.tasks.reject(id, 'Once more');
    return (await hookline.taskReaches(id, 'in-review')).commitHash ?? '';
  };

  beforeAll(async () => {
    repo.commit('Start');
    ({ page, mishaps } = await visit(browser, (await repo.run(['dashboard'])).stdout));
  });
  afterEach(() => {
    expect(mishaps.splice(0)).toEqual([]);
  });

  it('has a new commit opened before it can be approved @slow', async () => {
    await submitted('swap', 'if first; then echo read; else echo unread; fi > swap.txt');
    await open('work/tasks/swap');
    await shows(/^read$/, panel('Changes'));
    const commit = await resubmitted('swap');
    await shows('A new commit was submitted');
    expect(await approve().isDisabled()).toBe(true);
    await press('Open the new commit');
    await shows('unread', panel('Changes'));
    await press(`Approve ${commit.slice(0, 8)}`);
    expect((await hookline.taskReaches('swap', 'done')).approvedCommit).toBe(commit);
  });

  it('sends remarks on lines together, and keeps their draft until then @slow', async () => {
    await submitted('remarks', 'seq 50 > long.txt; echo more >> short.txt');
    const { commitHash = '' } = await hookline.api.tasks.get('remarks');
    await open('work/tasks/remarks');
    await press('Remark on line 42', file('long.txt'));
    await page.keyboard.type('Why 42?');
    await press('Remark on this file', file('short.txt'));
    await page.keyboard.type('Too short');
    await press('Reject');
    await page.getByLabel('Reason').fill('Two things');
    await confirm('Go back');
    await press('Reject');
    await page.keyboard.press('Escape');
    await resubmitted('remarks');
    await press('Open the new commit');
    await page.reload();
    await shows('2 remarks to send', panel('Changes'));
    await isAccessible();
    await onPhone(isAccessible);

    await press('Reject');
    await confirm('Reject');
    await notifies('is rejected');
    await until('the author to be told', () =>
      promptsOf('impl', 'remarks').includes(
        `Two things\n\n- long.txt:42: (as of ${commitHash.slice(0, 8)}) Why 42?\n- short.txt: Too short`,
      ),
    );
    expect(await page.getByText('to send with Reject').count()).toBe(0);
  });

  it('lists every file for what it is, and loads each by itself @slow', async () => {
    await submitted(
      'many',
      `mkdir -p src base .husky; seq -f 'a line of a lock file that is long enough to fill a page: %g' 6000 > package-lock.json
       echo 'pay();' > src/pay.mjs; printf '\\0new' > 'base/logo new.png'; rm gone.png; touch .husky/empty
       chmod +x run.sh; ln -sf run.sh link.txt; printf 'a\\r\\nb\\r\\n' > lines.txt`,
    );
    await open('work/tasks/many');
    await shows('pay();', file('src/pay.mjs'));
    expect(await panel('Changes').locator('summary').allTextContents()).toEqual([
      '.husky/emptyaddedempty',
      'base/logo new.pngaddedbinary',
      'gone.pngdeletedbinary',
      'lines.txtLF to CRLF+2−2',
      'link.txtbecame a link+1−1',
      'run.shbecame executable',
      'src/pay.mjsadded+1−0',
      'package-lock.jsonaddedgenerated+6000−0',
    ]);
    await shows(/\.husky\/empty changes git hooks.*needs a person/, panel('Findings'));
    await file('package-lock.json').locator('summary').click();
    await shows('fill a page: 6000');
  });

  it.each(['many/files', 'many'])(
    'asks again for a diff that fails at %s, and has Approve wait for it @slow',
    async (end) => {
      const address = (url: URL) => url.pathname === `/v1/diffs/${end}`;
      await page.route(address, (route) => route.abort());
      await open('work/tasks/many');
      await shows(/server does not answer/i, panel('Changes'));
      expect(await approve().isDisabled()).toBe(true);
      await page.unroute(address);
      await shows('pay();', file('src/pay.mjs'));
      await approve().click({ trial: true });
    },
  );

  it('makes answering the main action, and keeps the question and its answer @slow', async () => {
    does(
      'impl',
      'asks',
      "echo half >> asks.txt; if first; then hookline ask 'Which currency?'; else submit; fi",
    );
    await hookline.api.tasks.add({ id: 'asks' });
    await open('work/tasks/asks');
    await shows('Which currency?', panel('The impl agent asks'));
    expect(await page.locator('button.primary').allTextContents()).toEqual(['Answer']);
    await press('Submit');
    await shows('This drops its question');
    await confirm('Go back');
    await press('Answer');
    await page.getByLabel('Your answer').fill('Euros');
    await confirm('Answer');
    await button('Reject').waitFor();
    await shows(/Asked by impl.*Which currency\?/, panel('History'));
    await shows(/Answered by Zoë Tester.*Euros/, panel('History'));
  });
});
