import { beforeAll, expect, it } from '@jest/globals';
import { inEachMode } from './harness/in-each-mode.js';
import { scriptedTeam, TEAM_FILES } from './harness/scripted-team.js';
import { until } from './harness/until.js';

inEachMode({ files: TEAM_FILES, usesGit: true, quickly: 'embedded' }, (hookline) => {
  const { repo } = hookline;
  const { does, promptsOf, signal } = scriptedTeam(hookline);
  beforeAll(() => void repo.commit('Start'));
  const statuses = async (chain: string) =>
    (await hookline.api.chains.get(chain)).tasks.map(({ status }) => status);
  const isAtWork = (role: string, task: string) =>
    until(`the ${role} agent`, () => promptsOf(role, task) !== '');

  it('plans a request in waves, takes a remark, starts nothing before the approval, and lands it @slow', async () => {
    does(
      'planner',
      '',
      `if first; then
         hookline task add export/model --parallel
         hookline task add 'Write the CSV file' --depends-on model
         hookline task start export/model 2> $HOME/refused; hookline chain start export 2>> $HOME/refused; true
       else hookline task add export/docs --parallel; fi`,
    );
    const request = 'Export the orders. Never include "e-mail" addresses, or $HOME {{x}}.';
    const planned = await repo.run(['plan', request, '--chain', 'export']);
    expect(planned.stdout).toMatch(
      /2 tasks in 2 waves\nWave 1 +export\/model +model\nWave 2 +export\/write-the-csv-file +Write the CSV file \(after model\)\n\nNothing has started/,
    );
    expect(repo.read('../refused').match(/only once a person has approved it/g)).toHaveLength(2);
    expect(await repo.run(['plan', 'Again', '--chain', 'export'])).toMatchObject({ exitCode: 1 });

    await repo.run(['workflow', 'reject', 'WF-1', '--reason', 'Document it too']);
    await hookline.needsYou('Build this plan?');
    expect(promptsOf('planner')).toContain('Document it too');
    expect((await repo.run(['workflow', 'show', 'WF-1'])).stdout).toMatch(
      /Wave 1 +export\/model.*\n +export\/docs/,
    );
    expect(await statuses('export')).toEqual(['todo', 'todo', 'todo']);

    await repo.run(['workflow', 'approve', 'WF-1']);
    const watched = await repo.run(['watch', '--until-idle']);
    expect(watched).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining('export/write-the-csv-file  landed'),
    });
    expect([await statuses('export'), (await hookline.api.workflows.get('WF-1')).status]).toEqual([
      ['done', 'done', 'done'],
      'completed',
    ]);
    expect((await hookline.api.tasks.get('export/docs')).request).toMatch(/e-mail[^]*Document it too/);
  });

  it('plans from a document, and leaves nothing behind of a plan that is empty or discarded @slow', async () => {
    repo.write('../idea.txt', `\uFEFFTidy up\r\n${'More words.\r\n'.repeat(7000)}`);
    does('planner', '', 'echo It is tidy already.');
    const empty = await repo.run(['plan', '--file', '../idea.txt', '--yes']);
    expect(empty).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/wrote no task[^]*tidy already/),
    });

    does('planner', '', 'hookline task add sweep');
    const { stdout } = await repo.run(['plan', '--file', '../idea.txt', '--json']);
    const { id, waves } = JSON.parse(stdout) as { id: string; waves: unknown };
    expect(waves).toMatchObject([[{ subject: 'tidy-up-more-words-more/sweep' }]]);
    await repo.run(['workflow', 'discard', id]);
    await hookline.taskReaches('sweep', 'cancelled');
    expect((await hookline.api.attention.list()).items).toEqual([]);

    repo.write('../idea.txt', 'x'.repeat(200_000));
    expect((await repo.run(['plan', '--file', '../idea.txt'])).stderr).toContain('over the limit of 100 KiB');
  });

  it('makes an id from a title, and another if that is taken', async () => {
    const add = async () => (await repo.run(['task', 'add', "Fix the shop's A/B test", '--backlog'])).stdout;
    expect([await add(), await add()]).toEqual([
      'Added task fix-the-shops-a-b (backlog).',
      'Added task fix-the-shops-a-b-2 (backlog).',
    ]);
  });

  it("gives a running author a message or an edit with its next tool's result or its submit, and no reviewer either @slow", async () => {
    const afterTool = `echo '{"hook_event_name":"PostToolUse"}' | HOOKLINE_STEERED_SESSION=$HOOKLINE_SESSION_ID hookline agents hook claude`;
    does(
      'impl',
      'db',
      `echo Choosing a database; await told; ${afterTool} > $HOME/hooked; await edited; touch db.txt; submit 2> $HOME/refusal; submit`,
    );
    await hookline.api.tasks.add({ id: 'db', title: 'Add a database' });
    await until('its last action', async () => {
      const [row] = (await hookline.api.activity()).underWay;
      return row?.agent?.lastAction?.text === 'Choosing a database';
    });
    const posting = repo.launch(['messages', 'post', 'task:db', 'Use postgres, not mysql', '--wait']);
    await posting.says(/Posted/);
    expect((await repo.run(['messages', 'list', 'task:db'])).stdout).toContain('not yet');
    signal('told');
    await posting.says(/Delivered to session/);

    await hookline.api.tasks.edit('db', { body: 'With a pool of ten.' });
    signal('edited');
    await hookline.taskReaches('db', 'done');
    expect(JSON.parse(repo.read('../hooked'))).toMatchObject({
      hookSpecificOutput: { additionalContext: expect.stringContaining('Use postgres') },
    });
    expect(repo.read('../refusal')).toMatch(
      /cannot submit task db: you had an unread message[^]*pool of ten/,
    );
    expect(promptsOf('review', 'db')).not.toMatch(/Unread messages/);
    expect((await repo.run(['sessions', 'logs', 'db'])).stdout).toContain('Task db is');
  });

  it('keeps a message for the author from the reviewer, and ends a watch with 3 when a person is needed @slow', async () => {
    does('impl', 'late', 'touch late.txt; await never');
    await hookline.api.tasks.add({ id: 'late' });
    await isAtWork('impl', 'late');
    await hookline.api.messages.post('task:late', { content: 'For the author' });
    await hookline.api.tasks.submit('late');
    await hookline.taskReaches('late', 'done');
    expect(promptsOf('review', 'late')).not.toContain('For the author');
    expect(await repo.run(['watch', '--until-idle'])).toMatchObject({
      exitCode: 3,
      stdout: expect.stringMatching(/needs you: .*For the author/),
    });
  });
});
