import { expect, it } from '@jest/globals';
import { acpAgent, TAKES_HTTP } from './harness/acp-agent.js';
import { inEachMode } from './harness/in-each-mode.js';
import { sessionsOf } from './harness/sessions.js';

const acp = (script: object) => ({
  type: 'acp',
  command: acpAgent({ can: { ...TAKES_HTTP, loadSession: true }, ...script }),
});

const config = {
  limits: { agentCost: 1 },
  runners: {
    asking: acp({
      new: [{ call: ['hookline', 'ask', { text: 'Which colour?' }] }],
      resumed: [{ call: ['hookline', 'transition_task', { verb: 'submit' }] }],
    }),
    limited: acp({ new: [{ fail: [429, 'Come back later'] }] }),
    other: acp({ new: [{ say: 'I took over.' }] }),
    spending: acp({ new: [{ cost: 1.5 }, { wait: true }] }),
  },
  roles: {
    asker: { runner: 'asking' },
    unlucky: { runner: 'limited', fallback: 'other', args: ['--for-limited'] },
    spender: { runner: 'spending' },
  },
};

inEachMode(
  { quickly: 'embedded', files: { '.hookline/config.yaml': JSON.stringify(config) } },
  (hookline) => {
    const { repo } = hookline;
    const { spawn, reaches, ended, run } = sessionsOf(hookline);

    it('an ACP agent asks a question, and submits its task when it is resumed with the answer', async () => {
      await hookline.api.tasks.add({ id: 'paint' });
      await hookline.api.tasks.transition('paint', 'start');
      const id = await spawn({ role: 'asker', taskId: 'paint' });
      await reaches(id, ({ status, question }) => status === 'waiting' && question !== undefined);
      await repo.run(['answer', 'paint', 'Teal.']);
      expect(await ended(id)).toMatchObject({ status: 'completed', output: { usage: { inputTokens: 20 } } });
      expect((await hookline.api.tasks.get('paint')).status).toBe('in-review');
      expect(repo.read('../acp.prompts')).toContain('Teal.');
    });

    it("another ACP agent takes over at a usage limit, without the role's arguments", async () => {
      expect(await run({ role: 'unlucky' })).toMatchObject({
        runner: 'other',
        output: { stdout: 'I took over.' },
      });
      expect(repo.lines('../acp.log').filter((line) => line.startsWith('args'))).toEqual([
        'args --for-limited',
      ]);
    });

    it('an ACP agent is held when the cost that it reports is over the budget', async () => {
      const { output } = await reaches(await spawn({ role: 'spender' }), ({ status }) => status === 'held');
      expect(output?.usage).toMatchObject({ costUsd: 1.5 });
    });
  },
);
