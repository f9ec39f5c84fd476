import { describe, expect, it } from '@jest/globals';
import { isUnfinished } from '#contracts';
import type { SessionStatus, TaskStatus } from '#contracts';
import { Hookline } from '#sdk';
import type { Session } from '#sessions/api';
import { inEachMode } from './harness/in-each-mode.js';
import { mcpClient } from './harness/mcp-client.js';
import { isRunning, waitFor } from './harness/processes.js';
import { BIN } from './harness/repository.js';
import { until } from './harness/until.js';

/** Each run notes its process, prompt and token, notes whether the last run's process is still there, and does what the test wrote for it. */
const AGENT = String.raw`
me=$HOOKLINE_TASK.$HOOKLINE_ROLE; touch $me.runs; last=$(tail -n 1 $me.runs); n=$(($(wc -l < $me.runs) + 1))
case $(ps -o stat= -p "$last" 2> /dev/null) in ''|Z*) ;; *) echo $me >> overlaps;; esac
cat > $me.$n.prompt; echo $HOOKLINE_TOKEN > $me.$n.token; echo $$ >> $me.runs
hang() { ${waitFor('never')}; }
limit() { echo "{\"retryAt\": \"$1\"}"; exit 75; }
eval "$(sed -n "$n"p $me.plan)"
`;

const SUBMIT = 'hookline task submit $HOOKLINE_TASK';
const NEXT_CENTURY = '2100-01-01T00:00:00.000Z';

/** No model can run here, so this stands in for Claude Code at its stdout. Each run costs 60 cents. */
const PAID = `cat > /dev/null; echo '{"type":"result","subtype":"success","result":"Done.","total_cost_usd":0.6}'`;

const CONFIG = `
runners:
${['script', 'limited', 'limited-briefly', 'limited-with-spare', 'limited-for-call'].map((name) => `  ${name}: { command: [sh, agent.sh] }`).join('\n')}
  claude: { command: [sh, paid.sh] }
defaultRunner: script
roles:
  plain: {}
  twice: { retry: 2, stallTimeout: 20s }
  never: { retry: 0 }
  stalling: { retry: 1, stallTimeout: 3s }
  review: { retry: 1 }
  parking: { retry: 0, runner: limited }
  brief: { runner: limited-briefly }
  spare: { retry: 0, runner: limited-with-spare, fallback: script }
  paid: { runner: claude }
`;

const HOOKS = `
hooks:
  - { trigger: [task:start, task:reject], actions: [{ type: spawn_agent, role: "{{task.metadata.role}}" }] }
  - { trigger: task:unblock, when: { taskId: hooked }, actions: [{ type: spawn_agent, role: twice }] }
  - { trigger: task:submit, when: { taskId: reviewed }, actions: [{ type: spawn_agent, role: review }] }
  - { trigger: task:submit, timing: before, when: { taskId: guarded }, actions: [{ type: command, command: "touch guarding; ${waitFor('never')}" }] }
  - { trigger: job:call, actions: [{ type: agent, command: Go, runner: limited-for-call }] }
  - { trigger: question:asked, when: { taskId: auto }, actions: [{ type: command, command: "hookline answer {{questionId}} {{options.[1]}}" }] }
`;

const options = {
  files: {
    '.hookline/config.yaml': CONFIG,
    '.hookline/hooks.yaml': HOOKS,
    'agent.sh': AGENT,
    'paid.sh': PAID,
  },
  env: { HOOKLINE_LEASE_SECONDS: '3', HOOKLINE_DRAIN_SECONDS: '1' },
};

inEachMode({ ...options, quickly: 'embedded' }, (hookline) => {
  const { repo } = hookline;

  /** Starts a task. Each of `runs` is the shell line of one run of its agent. */
  const start = async (id: string, role: string, ...runs: string[]) => {
    repo.write(`${id}.${role}.plan`, runs.join('\n'));
    await hookline.api.tasks.add({ id, metadata: { role } });
    await hookline.api.tasks.start(id);
  };
  const run = (name: string, n: number) =>
    until(`run ${n} of ${name}`, () => {
      const pid = repo.lines(`${name}.runs`)[n - 1];
      const token = repo.read(`${name}.${n}.token`).trim();
      const api = new Hookline({ url: hookline.api.connection.url, token });
      return pid !== undefined && { pid, token, api, prompt: repo.read(`${name}.${n}.prompt`) };
    });
  const sessionsOf = async (id: string) =>
    (await hookline.api.sessions.list({ limit: 1000 })).items.filter(({ taskId }) => taskId === id);
  const sessionsAre = (id: string, ...statuses: SessionStatus[]) =>
    until(`the sessions of ${id} to be ${statuses.join()}`, async () => {
      const sessions = await sessionsOf(id);
      const found = sessions.map(({ status }) => status).join();
      if (found !== statuses.join()) throw new Error(`they are ${found}`);
      return sessions as [Session, Session, Session];
    });
  const taskIs = (id: string, status: TaskStatus) =>
    until(`${id} to be ${status}`, async () => {
      const task = await hookline.api.tasks.get(id);
      return task.status === status && task;
    });
  const typesOf = async (subject: string, type: string) =>
    (await hookline.api.events.list({ subject, type })).items.map((event) => event.type);
  const asks = (id: string) =>
    until(`${id} to wait for an answer`, async () =>
      (await sessionsOf(id)).find(({ status, question }) => status === 'waiting' && question),
    );

  describe('a session that fails, stalls or leaves its task unmoved', () => {
    it('is tried again and told why, until the task is blocked; "task retry" starts it afresh', async () => {
      await Promise.all([
        start('flaky', 'twice', 'echo half done; exit 3', 'true', 'exit 4', 'exit 5', SUBMIT),
        start('silent', 'stalling', 'hang', 'true'),
        start('unset', 'plain', 'exit 3'),
      ]);
      expect((await taskIs('flaky', 'blocked')).reason).toMatch(/twice session failed .*4.*after 2 retries/);
      expect((await run('flaky.twice', 2)).prompt).toMatch(/half done.*session failed \(exited with code 3/s);
      expect((await run('flaky.twice', 3)).prompt).toContain('ended without moving the task');
      expect(await hookline.needsYou('Task flaky is blocked: its twice session failed')).toMatchObject({
        remedy: { kind: 'move-task', verb: 'retry', id: 'flaky' },
        command: 'hookline task retry flaky',
      });

      await hookline.api.tasks.retry('flaky');
      await taskIs('flaky', 'in-review');
      const [first, second] = await sessionsAre(
        'flaky',
        'failed',
        'completed',
        'failed',
        'failed',
        'completed',
      );
      expect(second.retryOf).toBe(first.sessionId);

      expect((await run('silent.stalling', 2)).prompt).toContain('it stalled');
      await taskIs('silent', 'blocked');
      expect(await hookline.needsYou(/^Task unset: its \w+ session failed/)).toMatchObject({
        kind: 'unattended',
      });
      await sessionsAre('unset', 'failed');
    });
  });

  describe('one author at a time', () => {
    it('holds through a block and an unblock, with or without a hook on that, and through "task retry"', async () => {
      await Promise.all(['hooked', 'unhooked'].map((id) => start(id, 'twice', 'hang', 'hang', 'hang')));
      for (const id of ['hooked', 'unhooked']) {
        const old = await run(`${id}.twice`, 1);
        await hookline.api.tasks.block(id);
        await hookline.api.tasks.unblock(id);
        await expect(old.api.tasks.submit(id)).rejects.toThrow(/no longer move|token ended/);
        await run(`${id}.twice`, 2);
      }
      await hookline.api.tasks.retry('hooked');
      await run('hooked.twice', 3);
      for (const id of ['hooked', 'unhooked']) await hookline.api.tasks.cancel(id);
      await sessionsAre('hooked', 'cancelled', 'cancelled', 'cancelled');
      expect(await sessionsAre('unhooked', 'cancelled', 'cancelled')).toMatchObject([
        { error: 'its task was blocked' },
        { error: 'its task was cancelled' },
      ]);
      expect(repo.has('overlaps')).toBe(false);
    });

    it('refuses the submit of a cancelled session that was already with its guards', async () => {
      await start('guarded', 'twice', SUBMIT);
      await until('the guard', () => repo.has('guarding'));
      await hookline.api.sessions.cancel((await sessionsAre('guarded', 'running'))[0].sessionId);
      const refusal = await until(
        'the refusal',
        async () => (await hookline.api.events.list({ subject: 'guarded', type: 'hook:refused' })).items[0],
      );
      expect(refusal.data.reason).toContain('may no longer move it');
      await hookline.idle();
      expect(await sessionsOf('guarded')).toHaveLength(1);
    });

    it('closes the event stream of a session that has ended, and keeps its unread message with its task', async () => {
      await start('mail', 'plain', 'hang', 'true');
      const { api } = await run('mail.plain', 1);
      const [{ sessionId }] = await sessionsAre('mail', 'running');
      const stream = api.events.follow({ type: 'message:posted', subject: `inbox:${sessionId}`, after: 0 });
      await hookline.api.messages.post(sessionId.slice(0, -4), { content: 'revert everything' });
      expect((await stream.next()).done).toBe(false);
      await hookline.api.sessions.cancel(sessionId.slice(0, -4));
      expect((await stream.next()).done).toBe(true);

      await hookline.api.messages.post('task:mail', { content: 'mind the tests' });
      await start('other', 'plain', 'true');
      expect((await run('other.plain', 1)).prompt).not.toMatch(/revert|mind the/);
      await hookline.api.tasks.retry('mail');
      expect((await run('mail.plain', 2)).prompt).toMatch(/revert everything.*mind the tests/s);
      expect((await hookline.api.messages.list('task:mail')).items).toHaveLength(2);
      await expect(hookline.api.messages.post('task:male', { content: 'x' })).rejects.toThrow('no task male');
    });
  });

  describe('a question', () => {
    it('frees the slot, and its answer goes to that session alone', async () => {
      await Promise.all([
        start('db', 'never', 'hookline ask "Which database?" --option pg --option lite', SUBMIT),
        start('colour', 'never', waitFor('asked'), 'hang'),
        start(
          'auto',
          'never',
          `hookline ask Which? --option a --option "b c"; ${waitFor('answered')}`,
          'hang',
        ),
      ]);
      const colour = await run('colour.never', 1);
      const env = { ...repo.env, HOOKLINE_URL: hookline.api.connection.url, HOOKLINE_TOKEN: colour.token };
      const { client, call } = await mcpClient({ command: process.execPath, args: [BIN, 'mcp'], env });
      expect(await call('ask', { text: 'Which colour?' })).toMatchObject({
        next: expect.stringContaining('End your turn'),
      });
      await expect(call('ask', { text: 'And which size?' })).rejects.toThrow('it has asked "Which colour?"');
      await client.close();
      await expect(colour.api.questions.answer('colour', 'red')).rejects.toThrow('an agent cannot answer');
      repo.write('asked', '');

      await until('the hook to answer', async () => (await typesOf('auto', 'question:answered')).length > 0);
      repo.write('answered', '');
      expect((await run('auto.never', 2)).prompt).toContain('The answer: b c');

      const [db] = await Promise.all([asks('db'), asks('colour')]);
      expect(await hookline.needsYou('The never agent of task db asks: Which database?')).toMatchObject({
        options: ['pg', 'lite'],
      });
      expect((await repo.run(['questions', 'list'])).stdout).toMatch(/never +db +Which database\?\s+- pg/);
      expect((await hookline.api.status()).needsYou.map(({ text }) => text).join()).toContain(
        'of task db asks: Which',
      );
      expect((await hookline.api.tasks.get('db')).waitingFor).toMatchObject({ kind: 'question' });
      expect((await repo.run(['answer', 'db', 'Use pg.'])).stdout).toContain('of task db goes on');
      expect((await run('db.never', 2)).prompt).toMatch(/Which database\?\s+The answer: Use pg\./);
      await sessionsAre('db', 'completed');
      const { items } = await hookline.api.history.trace(db.sessionId.slice(0, -4));
      expect(items.map(({ name }) => name).join()).toMatch(
        /question:asked,.*question:answered,session:resumed/,
      );
      await expect(hookline.api.questions.answer('db', 'again')).rejects.toThrow('has no open question');

      expect((await hookline.api.questions.list()).items).toMatchObject([{ taskId: 'colour' }]);
      for (const id of ['colour', 'auto']) await hookline.api.tasks.cancel(id);
      await Promise.all([sessionsAre('colour', 'cancelled'), sessionsAre('auto', 'cancelled')]);
      expect([(await hookline.api.questions.list()).items, repo.lines('colour.never.runs').length]).toEqual([
        [],
        1,
      ]);
    });
  });

  describe('an agent that stays on', () => {
    it('is stopped once it has asked or is replaced, and does not hold up the others after a usage limit @slow', async () => {
      repo.write('reviewed.review.plan', 'hang\nhang');
      await Promise.all([
        start('lingering', 'never', 'hookline ask Well?; hang', 'hang'),
        start('reviewed', 'plain', `${SUBMIT}; hang`, SUBMIT),
        start('first', 'brief', `limit $(node -p 'new Date(Date.now() + 3000).toISOString()')`, 'hang'),
      ]);
      await until('the limit', async () => (await typesOf('first', 'session:parked')).length > 0);
      await start('second', 'brief', 'hang');

      const [author, reviewer] = [await run('reviewed.plain', 1), await run('reviewed.review', 1)];
      await hookline.api.tasks.reject('reviewed', 'not yet');
      await run('reviewed.review', 2);
      await expect(reviewer.api.tasks.approve('reviewed')).rejects.toThrow(/no longer move|token ended/);
      await sessionsAre('reviewed', 'cancelled', 'cancelled', 'completed', 'running');

      const { question } = await asks('lingering');
      expect([author.pid, (await run('lingering.never', 1)).pid].map(isRunning)).toEqual([false, false]);
      await hookline.api.questions.answer(question?.questionId.slice(0, 8) ?? '', 'Yes.');

      await Promise.all([run('first.brief', 2), run('second.brief', 1), run('lingering.never', 2)]);
      for (const id of ['lingering', 'reviewed', 'first', 'second']) await hookline.api.tasks.cancel(id);
      await hookline.idle();
      expect(repo.has('overlaps')).toBe(false);
    });
  });

  describe('a usage limit', () => {
    it("hands the session to its role's fallback at once, with the messages that it had read", async () => {
      await start('spare', 'spare', `${waitFor('read')}; exit 75`, SUBMIT);
      const { api } = await run('spare.spare', 1);
      await hookline.api.messages.post('task:spare', { content: 'keep the old API' });
      const [{ sessionId }] = await sessionsAre('spare', 'running');
      expect((await api.messages.take(sessionId)).items).toHaveLength(1);
      repo.write('read', '');
      expect(await sessionsAre('spare', 'completed')).toMatchObject([{ runner: 'script' }]);
      expect((await run('spare.spare', 2)).prompt).toMatch(/cut short by a usage limit.*keep the old API/s);
    });

    it('postpones an action that waits for the session, and lets it finish with that session', async () => {
      repo.write('.agent.plan', 'exit 75\necho the answer');
      const event = await hookline.api.emit({ type: 'job:call' });
      const execution = await until('the action to be postponed', async () =>
        (await hookline.api.events.progress(event.id.slice(0, -4))).items.find(({ waiting }) =>
          waiting?.includes('parked'),
        ),
      );
      const [parked] = (await hookline.api.sessions.list({ role: 'agent' })).items as [Session];
      expect(Date.parse(parked.until ?? '') - Date.parse(parked.startedAt ?? '')).toBeGreaterThanOrEqual(
        60_000,
      );
      const { queues } = await hookline.api.status();
      expect(queues.find(({ queue }) => queue === 'agent')).toMatchObject({ running: 0, waiting: 0 });
      await hookline.api.sessions.release(parked.sessionId);
      await hookline.settled(event);
      expect(await hookline.api.executions.get(execution.executionId.slice(0, -4))).toMatchObject({
        status: 'succeeded',
        actions: [
          {
            attempts: 1,
            output: { sessionId: parked.sessionId, answer: expect.stringContaining('the answer') },
          },
        ],
      });
      await expect(hookline.api.sessions.get('01')).rejects.toMatchObject({ code: 'ambiguous-id' });
    });
  });

  describe('a restart', () => {
    it('keeps parked, asking and held sessions as they are, and a clean stop uses no retry', async () => {
      await hookline.define('config.yaml', `${CONFIG}limits: { dailyCost: 0.5 }`);
      await Promise.all([
        start('hit', 'parking', `limit ${NEXT_CENTURY}`, SUBMIT),
        start('patient', 'never', 'hookline ask Sure?', SUBMIT),
        start('stopped', 'never', 'hang', SUBMIT),
      ]);
      await Promise.all([sessionsAre('hit', 'parked'), asks('patient'), run('stopped.never', 1)]);
      await start('behind', 'parking', SUBMIT);
      await sessionsAre('behind', 'parked');
      await start('dear', 'paid');
      await sessionsAre('dear', 'completed');

      const startAll = await hookline.stopAll();
      await startAll();
      const [held] = await sessionsAre('stopped', 'held');
      expect([held.waiting, new Date(held.until ?? '').getHours()]).toEqual([
        expect.stringContaining('$0.60 (limits.dailyCost)'),
        0,
      ]);
      await hookline.api.sessions.release(held.sessionId);
      await sessionsAre('stopped', 'completed');
      expect((await run('stopped.never', 2)).prompt).toContain('cut short by a restart');

      const [parked] = await sessionsAre('behind', 'parked');
      expect([parked.until, repo.has('behind.parking.runs')]).toEqual([NEXT_CENTURY, false]);
      await hookline.api.sessions.release(parked.sessionId);
      await hookline.api.questions.answer('patient', 'Sure.');
      for (const id of ['hit', 'behind', 'patient', 'stopped']) await taskIs(id, 'in-review');
      expect(await typesOf('hit', 'session:*')).toEqual(
        expect.arrayContaining(['session:started', 'session:parked', 'session:resumed']),
      );
    });

    it('after a kill uses a retry, and costs a role with no retry setting nothing @slow', async () => {
      const roles = { counted: 'twice', free: 'plain', last: 'never' };
      for (const [id, role] of Object.entries(roles)) await start(id, role, 'hang', SUBMIT);
      for (const [id, role] of Object.entries(roles)) await run(`${id}.${role}`, 1);
      await hookline.crash('agent-spawner');
      for (const id of ['counted', 'free']) await sessionsAre(id, 'failed', 'completed');
      expect((await taskIs('last', 'blocked')).reason).toContain('its worker stopped answering');
      const { items } = await hookline.api.sessions.list({ limit: 1000 });
      expect([items.filter(({ status }) => isUnfinished(status)), repo.has('overlaps')]).toEqual([[], false]);
    });
  });
});
