import { rmSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { Deployment } from './harness/deployment.js';
import { inEachMode } from './harness/in-each-mode.js';
import { waitFor } from './harness/processes.js';
import { until } from './harness/until.js';

const [CONFIG, A, B] = ['.hookline/config.yaml', '.hookline/hooks/a.yaml', '.hookline/hooks/b.yaml'];
const [HANDLER, WORD, AGENT] = [
  '.hookline/handlers/say.mjs',
  '.hookline/handlers/lib/word.mjs',
  '.claude/agents/say.md',
];
const ACCEPT = 'hookline definitions accept';

/** A file with one hook, whose name says which version of the file is in force. */
const hook = (name: string) =>
  `- { name: ${name}, trigger: never, actions: [{ type: command, command: 'true' }] }\n`;

function observer(hookline: Deployment) {
  const names = async () =>
    (await hookline.api.hooks.list()).items.flatMap(({ name }) => (/^[a-z]-/.test(name) ? name : [])).sort();
  /** Waits until the watcher has seen these files differ, and returns the names of the hooks in force. */
  const inForce = async (notInForce: string[], asks: boolean): Promise<string[]> => {
    await until('the watcher to see the files', async () => {
      const status = await hookline.api.status();
      expect(status.notInForce).toEqual(notInForce.toSorted());
      const commands = status.needsYou.flatMap(({ kind, command }) => (kind === 'definition' ? command : []));
      expect(commands).toEqual(asks ? [ACCEPT] : []);
      return true;
    });
    return names();
  };
  const becomes = async (wanted: string[], notInForce: string[] = [], asks = false) => {
    await until(`${wanted.join()} to be in force`, async () => {
      expect(await names()).toEqual(wanted);
      return true;
    });
    expect(await inForce(notInForce, asks)).toEqual(wanted);
  };
  return { inForce, becomes };
}

const config = (verify: string[]) =>
  JSON.stringify({
    landing: { into: 'main', verify },
    worktree: { root: '../worktrees' },
    roles: { impl: { worktree: true }, loose: { worktree: false, permissions: 'edit' } },
    runners: { script: { command: ['sh', '-c', '. $HOME/agent'] } },
    defaultRunner: 'script',
    agentHooks: { whenDown: verify.length > 0 ? 'deny' : 'allow' },
  });

const COMMITTED = {
  [CONFIG]: config(['test ! -e bad']),
  [A]: hook('a-main'),
  [B]: hook('b-main'),
  [HANDLER]: "import word from './lib/word.mjs'; export default () => `main ${word}`;",
  [WORD]: "export default 'main';",
  [AGENT]: 'Say main.',
  '.hookline/hooks.yaml': `
- { trigger: speak, actions: [{ type: custom, handler: say }, { type: agent, command: /say }] }
- { trigger: task:start, actions: [{ type: spawn_agent, role: impl }] }
- { trigger: loose, actions: [{ type: spawn_agent, role: loose, wait: true }] }
- { trigger: merge, actions: [{ type: git, operation: merge, branchName: '{{name}}', into: main }] }
- { trigger: shell, actions: [{ type: command, command: 'git merge --quiet {{name}}' }] }`,
};
const ALL = Object.keys(COMMITTED);
const LAX = {
  [CONFIG]: config([]),
  [A]: hook('a-lax'),
  [B]: hook('b-lax'),
  [HANDLER]: "export default () => 'lax';",
  [WORD]: "export default 'lax';",
  [AGENT]: 'Say lax.',
};
const MAIN = ['a-main', 'b-main'];

inEachMode({ usesGit: true, quickly: 'embedded' }, (hookline) => {
  const { repo } = hookline;
  const { inForce, becomes } = observer(hookline);
  const git = (line: string) => repo.git(...line.split(' '));
  const agentDoes = (script: string) => {
    repo.write('../agent', script);
  };
  const whileDown = async (act: () => Promise<void>) => {
    const start = await hookline.stopAll();
    await act();
    await start();
  };
  /** Commits on a branch in a checkout of its own. */
  const commitElsewhere = (branch: string, files: Record<string, string>) => {
    git(`worktree add --quiet ../other ${branch}`);
    for (const [path, text] of Object.entries(files)) repo.write(`../other/${path}`, text);
    git('-C ../other add --all');
    git('-C ../other commit --quiet --message Elsewhere');
    git('worktree remove ../other');
  };
  const restart = async () => {
    git('checkout --quiet --force -B main start');
    git('clean -fdq');
    await hookline.api.definitions.accept();
    await becomes(MAIN);
  };
  const submitted = async (id: string, script: string) => {
    agentDoes(script);
    await hookline.api.tasks.add({ id, title: id });
    await hookline.api.tasks.start(id);
    await until(
      'the agent',
      async () => (await hookline.api.tasks.get(id)).sessions[0]?.status === 'completed',
    );
    await hookline.api.tasks.submit(id);
  };

  beforeAll(async () => {
    rmSync(repo.path(CONFIG));
    repo.commit('Before Hookline', { 'README.md': 'Hello' });
    git('branch old');
    repo.commit('Add Hookline', COMMITTED);
    git('tag start');
    git('branch lax');
    commitElsewhere('lax', LAX);
    await becomes(MAIN);
  });

  it.each([
    ['old', ALL],
    ['lax', Object.keys(LAX)],
  ])(
    "runs main's handlers and agent files, and lands by main's verify, on the branch %s @slow",
    async (branch, differing) => {
      await submitted(`good-${branch}`, `touch good-${branch}`);
      await submitted(`bad-${branch}`, 'touch bad');
      git(`checkout --quiet ${branch}`);
      expect(await inForce(differing, false)).toEqual(MAIN);
      expect((await repo.run(['status'])).stdout).toMatch(
        /not the ones in force: \.claude\/agents\/say\.md, /,
      );

      agentDoes('head -1');
      const { actions } = await hookline.fire('speak');
      expect(JSON.stringify(actions.map(({ output }) => output))).toMatch(/"main main".*Say main\./);

      for (const id of [`bad-${branch}`, `good-${branch}`]) await hookline.api.tasks.approve(id);
      await until(
        'the good task',
        async () => (await hookline.api.tasks.get(`good-${branch}`)).status === 'done',
      );
      expect(git(`ls-tree --name-only main bad good-${branch}`)).toBe(`good-${branch}`);
      await hookline.api.tasks.cancel(`bad-${branch}`);
      git('checkout --quiet main');
      expect(await inForce([], false)).toEqual(MAIN);
    },
  );

  it("takes a saved or deleted file of another branch, and none of that branch's others @slow", async () => {
    const others = [CONFIG, HANDLER, WORD, AGENT];
    git('checkout --quiet --detach lax');
    await inForce([A, B, ...others], false);
    repo.write(A, hook('a-saved'));
    await becomes(['a-saved', 'b-main'], [B, ...others]);
    rmSync(repo.path(B));
    await becomes(['a-saved'], others);
    await restart();
  });

  it('keeps a save through a stash, a restore and a reset, and takes an edit back to what is committed @slow', async () => {
    repo.write(A, hook('a-saved'));
    await becomes(['a-saved', 'b-main']);
    for (const [undo, redo] of [
      ['stash', 'stash apply'],
      [`restore ${A}`, 'stash apply'],
      ['reset --hard', 'stash pop'],
    ] as const) {
      git(undo);
      expect(await inForce([A], true)).toEqual(['a-saved', 'b-main']);
      git(redo);
      await inForce([], false);
    }
    repo.write(A, hook('a-main'));
    await becomes(MAIN);
  });

  it("asks about another branch's files, and takes them when a person says so @slow", async () => {
    git(`restore --source=lax ${A}`);
    expect(await inForce([A], true)).toEqual(MAIN);
    git('restore --source=old .hookline/hooks');
    expect(await inForce([A, B], true)).toEqual(MAIN);
    agentDoes(`${ACCEPT} 2> $HOME/refusal`);
    await hookline.fire('loose');
    expect(repo.read('../refusal')).toMatch(/needs the admin token/);

    const { stdout } = await repo.run(['definitions', 'accept', '--json']);
    expect(JSON.parse(stdout)).toMatchObject({ files: [A, B] });
    await becomes([]);
    await restart();
  });

  it('follows commits, merges and reverts on the target, checked out or not, and no reset @slow', async () => {
    git('checkout --quiet old');
    commitElsewhere('main', { [A]: hook('a-committed') });
    await becomes(['a-committed', 'b-main'], ALL);
    git('checkout --quiet main');
    git('revert --no-edit HEAD');
    await becomes(MAIN);
    git('merge --quiet --no-edit lax');
    await becomes(['a-lax', 'b-lax']);
    git('reset --quiet --hard start');
    expect(await inForce(Object.keys(LAX), true)).toEqual(['a-lax', 'b-lax']);
    await restart();
  });

  it('tells the same changes apart when they were made while it was down @slow', async () => {
    await whileDown(async () => {
      git('checkout --quiet lax');
      const input = JSON.stringify({
        hook_event_name: 'PreToolUse',
        session_id: 'one',
        cwd: repo.root,
        tool_name: 'Bash',
        tool_input: {},
      });
      expect((await repo.run(['agents', 'hook', 'claude'], { input })).stdout).toContain('whenDown is deny');
      commitElsewhere('main', { [B]: hook('b-committed') });
      repo.write('.hookline/hooks/c.yaml', hook('c-saved'));
    });
    expect(await inForce(Object.keys(LAX), false)).toEqual(['a-main', 'b-committed', 'c-saved']);
    await restart();
  });

  it('takes no edit or commit of an agent in the main checkout @slow', async () => {
    agentDoes(`echo "${hook('a-agent')}" > ${A}; rm ${B}; ${waitFor('$HOME/commit')}; git commit -qam Mine`);
    const event = await hookline.api.emit({ type: 'loose' });
    expect(await inForce([A, B], true)).toEqual(MAIN);
    repo.write('../commit', '');
    await hookline.settled(event);
    repo.write('.hookline/hooks/c.yaml', hook('c-saved'));
    await becomes([...MAIN, 'c-saved'], [A, B], true);
    await restart();
  });

  it("takes nothing from a hook's merge of any branch @slow", async () => {
    expect(await hookline.fire('merge', { name: 'lax' })).toMatchObject({ status: 'succeeded' });
    expect(await inForce(Object.keys(LAX), true)).toEqual(MAIN);
    await restart();
  });

  it("takes a task's change from the queue, and not from a hook that merges it @slow", async () => {
    await submitted('rules', `echo "${hook('a-task')}" > ${A}`);
    const name = git('branch --list --format=%(refname:short) hookline/*/rules');
    for (const type of ['merge', 'shell']) {
      expect(await hookline.fire(type, { name })).toMatchObject({ status: 'succeeded' });
      expect(await inForce([A], true)).toEqual(MAIN);
      git('reset --quiet --hard start');
      await inForce([], false);
    }
    await hookline.api.tasks.approve('rules');
    await becomes(['a-task', 'b-main']);
  });
});

describe('definitions that git does not track', () => {
  const hookline = new Deployment('embedded', { files: { [A]: hook('a-one'), [B]: hook('b-one') } });
  const { repo } = hookline;
  const { inForce, becomes } = observer(hookline);
  const write = (version: string) => {
    repo.write(CONFIG, `# ${version}`);
    repo.write(A, hook(`a-${version}`));
    repo.write(B, hook(`b-${version}`));
    return becomes([`a-${version}`, `b-${version}`]);
  };
  beforeAll(() =>
    hookline.start(() => Promise.resolve(void repo.git('commit', '--allow-empty', '-qm', 'Start'))),
  );
  afterAll(() => hookline.destroy());

  it('stay in force through a stash of untracked files @slow', async () => {
    repo.git('stash', '--include-untracked');
    expect(await inForce([CONFIG, A, B], true)).toEqual(['a-one', 'b-one']);
    repo.git('stash', 'pop');
    await inForce([], false);
  });

  it.each(['untracked', 'ignored'])(
    'go when they are deleted, and not when they are cleaned: %s @slow',
    async (kind) => {
      if (kind === 'ignored') repo.write('.git/info/exclude', '.hookline\n');
      await write(kind);
      rmSync(repo.path(B));
      await becomes([`a-${kind}`]);
      repo.git('clean', '-fdxq');
      expect(await inForce([CONFIG, A], true)).toEqual([`a-${kind}`]);
    },
  );
});
