import { rmSync } from 'node:fs';
import { afterEach, expect, it } from '@jest/globals';
import type { AttentionItem } from '#attention/api';
import { ATTENTION_KINDS } from '#contracts';
import type { AttentionKind } from '#contracts';
import type { Subscription } from '#sdk';
import { inEachMode } from './harness/in-each-mode.js';
import { until } from './harness/until.js';

/** No model can run here, so the agent is a shell script. No desktop can, so `notify-send` notes its arguments. */
const AGENT = `case $(cat) in *Turquoise*) ;; *) hookline ask 'Which <b>colour</b>?' --option Turquoise;; esac`;
const NO_CREDIT = { type: 'result', is_error: true, result: 'Credit balance is too low' };

const files = {
  '.gitignore': '.hookline\n',
  '.hookline/config.yaml': JSON.stringify({
    autostart: { limit: 9, when: { taskId: 'refused' } },
    landing: { into: 'main', verify: ['test -e $HOME/mended'] },
    worktree: { root: '../worktrees' },
    roles: {
      asker: { runner: 'asker' },
      quick: { runner: 'quick' },
      unpaid: { runner: 'unpaid', worktree: false },
      impl: { runner: 'impl', worktree: true },
    },
    runners: {
      asker: { command: ['sh', '-c', AGENT] },
      quick: { command: ['true'] },
      unpaid: { type: 'claude', command: ['sh', '-c', `echo '${JSON.stringify(NO_CREDIT)}'`] },
      impl: { command: ['sh', '-c', 'echo theirs > notes.txt; hookline task submit $HOOKLINE_TASK'] },
    },
    limits: { agentStarts: 1 },
  }),
  '.hookline/hooks.yaml': `
- trigger: attention:raised
  when: { kind: question }
  actions: [{ type: notify, title: '--{{kind}}', message: '{{text}}' }]
- { trigger: task:start, when: { taskId: landing }, actions: [{ type: spawn_agent, role: impl }] }
- { trigger: task:start, when: { taskId: refused }, timing: before, actions: [{ type: command, command: test -e ../mended }] }
- { trigger: agent:prompted, timing: before, when: { role: '!*' }, actions: [{ type: deny, reason: Not now }] }
- { name: deploy, trigger: deploy, actions: [{ type: command, command: test -e ../mended }] }
- { name: announce, trigger: task:start, when: { taskId: recovers }, actions: [{ type: command, command: 'false' }] }
- { trigger: spend, actions: [{ type: spawn_agent, role: quick, wait: true }, { type: spawn_agent, role: quick }] }
- { trigger: tell, actions: [{ type: post_message, target: control, content: The disk is nearly full }] }`,
  '.hookline/workflows/gate.yaml': 'stages: [{ name: sign, gate: { type: human_approval } }]',
  '.hookline/workflows/check.yaml':
    'stages: [{ name: check, gate: { type: verification_pass, commands: [test -e ../mended] } }]',
};

inEachMode({ files, usesGit: true, quickly: 'distributed' }, (hookline) => {
  const { repo } = hookline;
  repo.env.PATH = `${repo.path('../bin')}:${repo.env.PATH}`;
  const list = async () => (await hookline.api.attention.list()).items;
  const listed = (kind: AttentionKind, subject?: string) =>
    until(`an item of the kind ${kind}`, async () =>
      (await list()).find((item) => item.kind === kind && (subject ?? item.subject) === item.subject),
    );
  const gone = ({ id, text }: AttentionItem) =>
    until(`"${text}" to go`, async () => (await list()).every((item) => item.id !== id));
  let listener: Subscription | undefined;
  afterEach(() => listener?.close());
  const dealtWith = new Set<AttentionKind>();
  const run = async (item: AttentionItem) => {
    const [, ...args] = item.command.replace('TEXT', 'Turquoise').split(' ');
    const result = await repo.run(args);
    // The queue tries a mended target again by itself, and may be quicker than the command.
    const isOvertaken = item.kind === 'landing' && /it is (done|being merged)/.test(result.stderr);
    expect({ item, ...result }).toMatchObject({ exitCode: isOvertaken ? 1 : 0 });
    await gone(item);
    dealtWith.add(item.kind);
  };
  const recorded = async (type: string) =>
    (await hookline.api.events.list({ type })).items.map(({ data }) => data.id as string);
  const recordedAll = (type: string, ids: string[]) =>
    until(`${type} for each item`, async () => {
      expect(await recorded(type)).toEqual(expect.arrayContaining(ids));
      return true;
    });

  it('lists each cause once, tells of it once through a restart, and drops it after its command', async () => {
    const { tasks, workflows, sessions, history } = hookline.api;
    repo.script('../bin/notify-send', 'printf "%s\\n" "$@" >> $HOME/notified');
    repo.commit('Start');
    for (const id of ['refused', 'blocked', 'idle', 'taken', 'cancelled', 'landing']) await tasks.add({ id });
    await tasks.add({ id: 'dependent', dependsOn: ['cancelled'] });
    await Promise.all([
      tasks.block('blocked', 'No key'),
      tasks.start('idle'),
      tasks.take('taken'),
      tasks.cancel('cancelled'),
      tasks.start('landing'),
    ]);
    await Promise.all(['gate', 'check'].map((template) => workflows.start({ id: template, template })));
    await hookline.api.emit(['deploy', 'spend', 'tell', 'coin'].map((type) => ({ type })));
    await sessions.create({ role: 'asker' });
    const unpaid = await sessions.create({ role: 'unpaid' });
    await hookline.api.call('POST /v1/agent-events', { body: { type: 'agent:prompted', agent: 'claude' } });
    await until('the submit', async () => (await tasks.get('landing')).status === 'in-review');
    await tasks.approve('landing');
    let isBroken = true;
    const onCoin = () => {
      if (isBroken) throw new Error('bad coin');
    };
    listener = hookline.api.listen('coins', 'coin', onCoin, { from: 'beginning', attempts: 1 });
    repo.write('.hookline/workflows/broken.yaml', 'stages: 3');

    const kinds = ATTENTION_KINDS.filter((kind) => kind !== 'service' && kind !== 'chain');
    const items = await until('every kind', async () => {
      const now = await list();
      expect(now.map(({ kind }) => kind)).toEqual(kinds);
      return now;
    });
    const ids = items.map(({ id }) => id).sort();
    await recordedAll('attention:raised', ids);
    await until('the notification', () => repo.lines('../notified').length > 0);
    await hookline.running('orchestrator').stop();
    await hookline.serve(hookline.mode === 'embedded' ? 'up' : 'orchestrator');

    const [status, report] = await Promise.all([hookline.api.status(), hookline.api.report()]);
    for (const { needsYou } of [status, report])
      expect(needsYou.flatMap(({ id, kind }) => (kind === 'service' ? [] : id)).sort()).toEqual(ids);
    // The two guards that refused are not counted.
    expect(status.unsuccessful.failed).toBe(2);
    const { stdout } = await repo.run(['status']);
    expect(stdout.match(/No key/g)).toHaveLength(1);
    expect(stdout).toContain('→ hookline task retry blocked');
    await expect(hookline.api.attention.dismiss((await listed('blocked')).id)).rejects.toThrow(
      'work waits for it',
    );

    repo.write('../mended', '');
    rmSync(repo.path('.hookline/workflows/broken.yaml'));
    isBroken = false;
    for (const item of items) await run(item);
    await recordedAll('attention:cleared', ids);
    await sessions.cancel(unpaid.sessionId);

    expect((await recorded('attention:raised')).filter((id) => ids.includes(id)).sort()).toEqual(ids);
    expect(repo.lines('../notified')).toEqual([
      '--app-name=Hookline',
      '--',
      '--question',
      'The asker agent asks: Which &lt;b&gt;colour&lt;/b&gt;?',
    ]);
    expect(JSON.stringify(await history.trace('blocked'))).toContain('attention:raised');
    await until('the landing', async () => (await tasks.get('landing')).status === 'done');
    expect((await hookline.api.report()).landed).toMatchObject([
      { subject: 'landing', commitHash: repo.git('rev-parse', 'main') },
    ]);
    expect((await hookline.api.report({ since: new Date().toISOString() })).landed).toEqual([]);
  });

  it('drops a failure once its task has moved on, or its hook has run well', async () => {
    await hookline.api.tasks.add({ id: 'recovers' });
    await hookline.api.tasks.start('recovers');
    const onTask = await listed('failure', 'recovers');
    await hookline.idle();
    expect((await hookline.api.tasks.get('recovers')).waitingFor?.kind).toBe('unattended');
    expect((await list()).filter(({ subject }) => subject === 'recovers')).toHaveLength(1);
    await hookline.api.tasks.cancel('recovers');
    await gone(onTask);

    rmSync(repo.path('../mended'));
    await Promise.all(['eu', 'us'].map((subject) => hookline.fire('deploy', {}, subject)));
    repo.write('../mended', '');
    await hookline.fire('deploy', {}, 'us');
    const onOther = await listed('failure', 'deploy');
    expect(onOther.text).toBe('Hook "deploy" failed on eu: command: exited with code 1');
    await hookline.api.attention.dismiss(onOther.id.slice(0, 8));
    expect((await list()).filter(({ kind }) => kind === 'failure')).toEqual([]);
  });

  it('lists a chain that nothing will start, one that waits for a cancelled one, and a service that is missing', async () => {
    const { chains, tasks } = hookline.api;
    await hookline.define('config.yaml', '');
    await chains.add({ id: 'first' });
    await chains.add({ id: 'second', dependsOn: ['first'] });
    await tasks.add({ id: 'b', chainId: 'second' });
    await tasks.import({ id: 'a', chainId: 'first', status: 'done' });
    await run(await listed('chain'));

    await tasks.add({ id: 'c', chainId: 'dropped' });
    await chains.add({ id: 'third', dependsOn: ['first', 'dropped'] });
    await tasks.add({ id: 'd', chainId: 'third' });
    await tasks.cancel('dropped/c');
    await run(await listed('dependency', 'third/d'));

    // Embedded, every service is in the one process.
    if (hookline.mode === 'distributed') {
      await hookline.running('watcher').stop();
      const item = await listed('service', 'watcher');
      expect(item.command).toBe('hookline serve watcher');
      await hookline.serve('watcher');
      await gone(item);
    }
    expect([...dealtWith].sort()).toEqual(ATTENTION_KINDS.filter((kind) => kind !== 'service').sort());
  });
});
