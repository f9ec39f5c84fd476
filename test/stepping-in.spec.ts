import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from '@jest/globals';
import { execa } from 'execa';
import { shellLine } from '#workspace';
import { inEachMode } from './harness/in-each-mode.js';
import { isRunning } from './harness/processes.js';
import { BIN } from './harness/repository.js';
import { scriptedTeam, TEAM_FILES } from './harness/scripted-team.js';
import { until } from './harness/until.js';

inEachMode({ files: TEAM_FILES, usesGit: true, quickly: 'embedded' }, (hookline) => {
  const { repo } = hookline;
  const { does, promptsOf } = scriptedTeam(hookline);
  beforeAll(() => void repo.commit('Start'));
  const lands = async (task: string, lines: string, more = {}) => {
    does('impl', task, lines);
    await repo.run(['task', 'add', task, ...Object.entries<string>(more).flat()]);
    await hookline.taskReaches(task, 'done');
  };
  const take = async (task: string) => {
    const { stdout } = await repo.run(['task', 'take', task, '--json']);
    return (JSON.parse(stdout) as { folder: string }).folder;
  };

  it('reverts through the queue, names what builds on the work, and tells its agent why on a retry @slow', async () => {
    await lands('banner', 'if first; then echo red; else echo blue; fi > banner.txt; submit');
    await lands('link', 'touch link.txt; submit', { '--depends-on': 'banner' });
    const reverting = await repo.run(['task', 'revert', 'banner', '--reason', 'It is too red']);
    expect(reverting.stdout).toMatch(/Task revert-banner takes banner out[^]*link +done/);
    await hookline.taskReaches('banner', 'reverted');
    expect([repo.has('banner.txt'), repo.has('link.txt'), promptsOf('impl', 'revert-banner')]).toEqual([
      false,
      true,
      '',
    ]);
    expect((await hookline.api.report()).reverted).toMatchObject([
      { subject: 'banner', reason: 'It is too red' },
    ]);
    expect((await repo.run(['task', 'revert', 'banner'])).stderr).toContain('it is reverted');

    await hookline.api.tasks.retry('banner');
    await hookline.taskReaches('banner', 'done');
    expect(promptsOf('impl', 'banner')).toMatch(/Why it was reverted\s+It is too red/);
    expect([repo.read('banner.txt').trim(), (await hookline.api.report()).reverted]).toEqual(['blue', []]);
  });

  it('names the task in the id of its revert, however long its chain is called @slow', async () => {
    await lands('let-guests-check-out-without/pay', 'touch pay.txt; submit');
    const { stdout } = await repo.run(['task', 'revert', 'pay']);
    expect(stdout).toContain('Task revert-let-guests-check-out-without-pay takes');
    await hookline.taskReaches('pay', 'reverted');
  });

  it('gives a revert that conflicts to an agent, and has the task done again once a person undoes the revert @slow', async () => {
    await lands('price', 'echo 10 > price.txt; submit');
    repo.commit('Raise it', { 'price.txt': '12\n' });
    does('impl', 'revert-price', 'git status --short > $HOME/conflict; git rm -q price.txt; submit');
    await hookline.api.tasks.revert('price');
    await hookline.taskReaches('price', 'reverted');
    expect([repo.has('price.txt'), repo.read('../conflict').trim()]).toEqual([false, 'DU price.txt']);

    repo.git('reset', '--hard', 'main^');
    await hookline.taskReaches('price', 'done');
  });

  it("reverts one of the tasks that landed as a chain's branch, with an agent if the tests then fail @slow", async () => {
    does('impl', 'vat/tests', `echo 'test -e vat.txt' > checks/vat.sh; submit`);
    does('impl', 'vat/vat', 'touch vat.txt; submit');
    does('impl', 'revert-vat-vat', 'test ! -e vat.txt && echo true > checks/vat.sh && submit');
    await hookline.api.pause();
    await hookline.api.tasks.add({ chainId: 'vat', id: 'tests', testsFirst: true });
    await hookline.api.tasks.add({ chainId: 'vat', id: 'vat' });
    await hookline.api.resume();
    await hookline.taskReaches('vat/vat', 'done');
    await hookline.api.tasks.revert('vat/vat');
    await hookline.taskReaches('vat/vat', 'reverted');
    expect(promptsOf('impl', 'revert-vat-vat')).toContain('checks/vat.sh fails');
    expect((await hookline.api.report()).reverted.map(({ subject }) => subject)).not.toContain('vat/tests');
  });

  it("stops the agent of a task that is taken, and starts none until it is released with the person's words @slow", async () => {
    does(
      'impl',
      'logo',
      'if first; then echo $$ > $HOME/logo.pid; touch draft.txt; await never; fi; test -e mine.txt && submit',
    );
    await hookline.api.tasks.add({ id: 'logo' });
    await until('the agent', () => repo.lines('../logo.pid').length > 0);
    const folder = await take('logo');
    expect(repo.lines('../logo.pid').map(isRunning)).toEqual([false]);
    expect((await repo.run(['task', 'show', 'logo'])).stdout).toContain(folder);
    expect((await repo.run(['task', 'retry', 'logo'])).stderr).toContain(
      'it is taken by a person; allowed now: submit, cancel, release',
    );
    await expect(hookline.api.tasks.submit('logo', 'Mine', { asAgent: true })).rejects.toThrow(
      'a person has taken it',
    );
    await hookline.crashAll();
    await hookline.needsYou('Task logo is taken');

    writeFileSync(join(folder, 'mine.txt'), '');
    await repo.run(['task', 'release', 'logo', '--reason', 'Use my sketch']);
    await hookline.taskReaches('logo', 'done');
    expect(promptsOf('impl', 'logo')).toContain('They say: Use my sketch');
    expect([repo.has('draft.txt'), repo.has('mine.txt')]).toEqual([true, true]);
  });

  it('opens a shell in the checkout, when it is run at a terminal @slow', async () => {
    does('impl', 'menu', 'hookline task block menu');
    await hookline.api.tasks.add({ id: 'menu' });
    await hookline.taskReaches('menu', 'blocked');
    repo.script('../shell', `touch menu.txt; ${shellLine(process.execPath, BIN)} task submit menu`);
    const take = shellLine(process.execPath, BIN, 'task', 'take', 'menu');
    const env = { ...repo.env, SHELL: '/bin/sh', TERM: 'xterm' };
    const args = process.platform === 'darwin' ? ['-q', '/dev/null', 'sh', '-c'] : ['-q', '/dev/null', '-c'];
    const line = `SHELL=${shellLine(repo.path('../shell'))} ${take}`;
    const { stdout } = await execa('script', [...args, line], { cwd: repo.root, env, extendEnv: false });
    expect(stdout).toMatch(/Task menu is yours, in [^]*Task menu is .*in-review/);
    await hookline.taskReaches('menu', 'done');
    expect(repo.has('menu.txt')).toBe(true);
  });

  it.each(['blocked', 'todo'])(
    'lands what a person submits of a %s task that they took @slow',
    async (id) => {
      does('impl', id, 'hookline task block $HOOKLINE_TASK');
      if (id === 'todo') await hookline.api.pause();
      await hookline.api.tasks.add({ id });
      if (id === 'blocked') await hookline.taskReaches(id, 'blocked');
      const prompts = promptsOf('impl', id);
      writeFileSync(join(await take(id), `${id}.txt`), '');
      await hookline.api.resume();
      await repo.run(['task', 'submit', id]);
      await hookline.taskReaches(id, 'done');
      expect([repo.has(`${id}.txt`), promptsOf('impl', id)]).toEqual([true, prompts]);
    },
  );
});
