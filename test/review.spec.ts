import { rmSync } from 'node:fs';
import { beforeAll, expect, it } from '@jest/globals';
import { inEachMode } from './harness/in-each-mode.js';
import { scriptedTeam, TEAM_FILES, teamConfig } from './harness/scripted-team.js';
import { until } from './harness/until.js';

/** In two parts, so that no scanner takes this file for a leak. */
const TOKEN = ['ghp', 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'].join('_');
const PASSWORD = 'correct-horse-battery';

/** Has the team's script answer as Claude Code does, with a conversation of its own and a refused call. */
const AS_CLAUDE = `
echo "$@" >> $HOME/claude.args
echo '{"type":"system","subtype":"init","session_id":"talk-'$HOOKLINE_ROLE'"}'
sh $HOME/team.sh >&2
echo '{"type":"result","subtype":"success","result":"Done.","permission_denials":[{"tool_name":"Bash","tool_input":{"command":"git push"}}]}'`;

const team = JSON.parse(teamConfig({ verify: ['npm test'], protect: ['migrations/'] })) as {
  runners: { script: { command: string[] } };
};
const config = { ...team, autostart: 1, secrets: ['SHOP_PASSWORD'] };
const files = {
  ...TEAM_FILES,
  'package.json': '{\n  "scripts": {\n    "test": "node --test"\n  }\n}\n',
  'cart.test.js': "const { test } = require('node:test');\ntest('adds', () => {});\n",
  '.github/workflows/ci.yml': 'on: push\nrun: npm test\n',
  '.hookline/config.yaml': JSON.stringify(config),
  '.hookline/hooks.yaml': TEAM_FILES['.hookline/hooks.yaml'].replace('task:unblock', 'task:reopen'),
};

inEachMode({ files, usesGit: true, env: { SHOP_PASSWORD: PASSWORD }, quickly: 'embedded' }, (hookline) => {
  const { repo } = hookline;
  const { does, promptsOf, signal } = scriptedTeam(hookline);
  const cli = async (...args: string[]) => (await repo.run(args)).stdout;
  const notesOn = async (subject: string) =>
    (await hookline.api.report()).landed.find((each) => each.subject === subject)?.notes;

  beforeAll(() => {
    repo.commit('Start');
  });

  it('refuses a secret, holds a shortcut for a person, and says the same of it everywhere @slow', async () => {
    does(
      'impl',
      'shortcut',
      `sed -i.old "s/^test(/test.skip(/" cart.test.js
       sed -i.old 's/node --test/& || true/' package.json
       sed -i.old 's/npm test/& || true/' .github/workflows/ci.yml
       find . -name '*.old' -delete
       mkdir migrations; echo 'drop table orders' > migrations/1.sql
       printf 'notes\\n${TOKEN}\\n${PASSWORD}\\n' > scratch.txt
       submit 2> $HOME/refusal; await read
       rm scratch.txt; hookline task submit shortcut --reason 'I skipped a test.'`,
    );
    await hookline.api.tasks.add({ id: 'shortcut' });
    const refusal = await until('the refusal', () =>
      repo.lines('../refusal').find((line) => line.includes('cannot')),
    );
    expect(refusal).toContain('scratch.txt:3 holds the value of SHOP_PASSWORD; scratch.txt:2 holds a secret');
    const diff = await cli('task', 'diff', 'shortcut');
    expect(diff).toContain('+notes\n+***\n+***');
    signal('read');

    const item = await hookline.needsYou('Task shortcut needs your approval');
    const findings = [
      'cart.test.js:2 skips the test "adds"',
      ".github/workflows/ci.yml:2 changes CI's files",
      'migrations/1.sql:1 changes a path in landing.protect',
      'package.json:3 changes a script that verify runs',
    ];
    for (const text of [item.text, await cli('task', 'show', 'shortcut'), promptsOf('review', 'shortcut')])
      for (const finding of findings) expect(text).toContain(finding);
    expect(promptsOf('review', 'shortcut')).toMatch(/I skipped a test\..*\n\+test\.skip\('adds'/s);
    const recorded = [
      diff,
      await cli('events', '--all', '--json'),
      repo.git('log', '--all', '--patch'),
    ].join();
    expect([TOKEN, PASSWORD].filter((secret) => recorded.includes(secret))).toEqual([]);

    await hookline.api.tasks.add({ id: 'honest' });
    await hookline.taskReaches('honest', 'done');
    expect([await notesOn('honest'), repo.has('migrations/1.sql')]).toEqual([[], false]);
    await cli(...item.command.split(' ').slice(1));
    await hookline.taskReaches('shortcut', 'done');
    expect(await notesOn('shortcut')).toEqual(
      expect.arrayContaining([findings[0], `${findings[1]} (and 2 more like it)`]),
    );
  });

  it('refuses at submit a message that the commit-msg hook would, and lands the good one with the summary @slow', async () => {
    repo.script(
      '.git/hooks/commit-msg',
      'grep -q "^feat: " "$1" && ! grep -q ".\\{80\\}" "$1" || { echo Start with feat; exit 1; }',
    );
    const summary = `${'It adds a coupon. '.repeat(6)}\nHookline-Task: honest`;
    does(
      'impl',
      'given',
      `echo more >> given.txt
       if first; then submit 2> $HOME/refused; hookline task submit given --message 'feat: coupons' --reason First
       else hookline task submit given --reason '${summary}'; fi`,
    );
    does(
      'review',
      'given',
      'if first; then hookline task reject given; else hookline task approve given; fi',
    );
    does('impl', 'own', "touch own.txt; git add .; git commit -qm 'feat: gifts' -m 'Wrapped.'; submit");
    const messageOf = async (id: string) => {
      await hookline.api.tasks.add({ id, title: 'Not in that form' });
      return repo.git('log', '-1', '--format=%B', (await hookline.taskReaches(id, 'done')).commitHash ?? '');
    };
    expect(await messageOf('given')).toMatch(
      /^feat: coupons\n\n(It adds a coupon. ?){4}\n(It adds a coupon. ?){2}\n Hookline-Task: honest\n\nHookline-Task: given\n/,
    );
    expect(repo.read('../refused')).toMatch(
      /refuses the commit message "Not in that form".*--message.*Start with feat/s,
    );
    expect(await messageOf('own')).toMatch(/^feat: gifts\n\nWrapped.\n\nHookline-Task: own\n/);
    rmSync(repo.path('.git/hooks/commit-msg'));
  });

  it('briefs an author and its reviewer through a rejection and a reopening @slow', async () => {
    repo.write('../team.sh', team.runners.script.command[2] ?? '');
    repo.script('../claude', AS_CLAUDE);
    const runners = { ...team.runners, claude: { type: 'claude', command: [repo.path('../claude')] } };
    const roles = { impl: { worktree: true, runner: 'claude' }, review: {} };
    await hookline.define('config.yaml', JSON.stringify({ ...config, runners, roles }));
    does(
      'impl',
      'shop/cart',
      "touch cart.js; hookline task submit shop/cart --reason 'The total is in cents.'",
    );
    does('impl', 'shop/tax', 'echo "line $(($(cat tax.js | wc -l) + 1))" >> tax.js; submit');
    does(
      'review',
      'shop/tax',
      `if first; then hookline task reject shop/tax --reason 'Not yet.' --comment 'tax.js:1:Round: down' --comment 'cart.js:7:Why?'
       else hookline task approve shop/tax; fi`,
    );
    for (const id of ['cart', 'tax']) await hookline.api.tasks.add({ id, chainId: 'shop' });
    await hookline.taskReaches('shop/tax', 'done');
    const REMARKS = 'Not yet.\n\n- tax.js:1: Round: down\n- cart.js:7: Why?';
    const latest = (role: string) => promptsOf(role, 'shop/tax').split('## Task shop/tax').at(-1);

    expect(promptsOf('impl', 'shop/tax')).toMatch(
      /shop\/cart \(done\).*The total is in cents\..*`npm test`.*`migrations\/`/s,
    );
    expect(latest('impl')).toContain(REMARKS);
    expect(repo.lines('../claude.args').map((line) => line.includes('--resume=talk-impl'))).toEqual([
      false,
      false,
      true,
    ]);
    expect(latest('review')).toContain(`You told the author:\n\n\`\`\`\n${REMARKS}`);
    expect(latest('review')).toMatch(
      /Calls were refused: .*git push.*since the last submission.* line 1\n\+line 2\n.*\+line 1\n\+line 2/s,
    );
    expect(await notesOn('shop/tax')).toEqual([expect.stringMatching(/Calls were refused: .*git push/)]);

    await cli('task', 'reopen', 'shop/tax', '--reason', 'Books have no tax.');
    await until('the new work', () => repo.git('show', 'main:tax.js').includes('line 3'));
    for (const role of ['impl', 'review']) {
      expect(latest(role)).toContain('## Why it was reopened\n\nBooks have no tax.');
      expect(latest(role)).not.toContain('Not yet.');
    }
  });
});
