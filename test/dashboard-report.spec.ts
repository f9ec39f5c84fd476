import { afterAll, beforeAll, expect, it } from '@jest/globals';
import type { Browser } from 'playwright-core';
import type { TaskStatus } from '#contracts';
import { launchBrowser, visit } from './harness/browser.js';
import { controlsOf } from './harness/dashboard-page.js';
import { inEachMode } from './harness/in-each-mode.js';
import { until } from './harness/until.js';

const AUTHOR = 'echo done > $HOOKLINE_TASK.txt; hookline task submit $HOOKLINE_TASK';

/** Nothing verifies a task, so what the hook approves also needs a person's approval. */
const files = {
  '.gitignore': '.hookline\n',
  '.hookline/config.yaml': JSON.stringify({
    landing: { into: 'main' },
    worktree: { root: '../worktrees' },
    roles: { impl: { runner: 'author', worktree: true } },
    runners: { author: { command: ['sh', '-c', AUTHOR] } },
  }),
  '.hookline/hooks.yaml': `
    - { trigger: task:start, when: { taskId: [cart, tax] }, actions: [{ type: spawn_agent, role: impl }] }
    - { trigger: task:submit, when: { taskId: [cart, tax] }, actions: [{ type: task_transition, transition: approve }] }`,
};

let browser: Browser;
beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(() => browser.close());

inEachMode({ files, usesGit: true, quickly: 'embedded' }, (deployment) => {
  const { repo } = deployment;
  const reaches = (id: string, status: TaskStatus) =>
    until(`${id} to be ${status}`, async () => {
      const task = await deployment.api.tasks.get(id);
      return task.status === status && task;
    });

  it('shows a task that needs approval, and those that were reverted, unchanged or cancelled', async () => {
    const { tasks } = deployment.api;
    repo.commit('Start');
    const titles = { cart: 'Add the cart', tax: 'Add the tax', docs: 'Check the docs', logo: 'Draw a logo' };
    for (const [id, title] of Object.entries(titles)) await tasks.add({ id, title });
    for (const id of ['cart', 'tax', 'docs']) await tasks.start(id);
    await tasks.cancel('logo', 'We have one.');
    await tasks.submit('docs', 'They are right already.', { noChanges: true });
    await tasks.approve('docs');
    await reaches('cart', 'landing');
    await tasks.approve('cart');
    repo.git('revert', '--no-edit', '--mainline=1', (await reaches('cart', 'done')).commitHash ?? '');
    await reaches('cart', 'reverted');
    const { commitHash = '' } = await reaches('tax', 'landing');

    const { page, mishaps } = await visit(browser, (await repo.run(['dashboard'])).stdout);
    const { open, panel, button, press, shows } = controlsOf(deployment, () => page);
    await shows('Task tax needs your approval', panel('Needs a person'));
    await shows(/Revert/, panel('Reverted').getByRole('listitem'));
    await shows('They are right already.', panel('Unchanged'));
    await shows('We have one.', panel('Cancelled'));

    await open('work');
    await shows('Add the cart', page.getByRole('list', { name: 'reverted' }));
    await shows('needs a person', page.getByRole('list', { name: 'landing' }));
    await page.getByRole('link', { name: 'Add the cart' }).click();
    await shows('took it off main');
    await button('Retry').waitFor();
    await open('work/tasks/docs');
    await shows('It was done with nothing to land on main.');

    await open('');
    await panel('Needs a person').getByRole('link', { name: 'Review' }).click();
    await shows('It needs your approval, as nothing would test it');
    await press(`Approve ${commitHash.slice(0, 8)}`);
    await reaches('tax', 'done');
    expect(mishaps).toEqual([]);
  });
});
