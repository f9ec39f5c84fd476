import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { execa } from 'execa';
import { parseDocument } from 'yaml';
import { VENDORS } from '#contracts';
import type { Vendor } from '#contracts';
import { CLIS, installed } from './agents/clis.js';
import { FakeModels } from './harness/fake-models.js';
import type { Turn } from './harness/fake-models.js';
import type { Program } from './harness/program.js';
import { Repository } from './harness/repository.js';
import { until } from './harness/until.js';

/** From `hookline plan` to the landing, with the starter and each real CLI, against a stub model on loopback. */

const PATIENCE_MS = 120_000;
const DONE = { text: 'Done.' };

/** The command that `task take` runs, as one turn with no terminal. */
function headless(vendor: Vendor, [program = '', ...args]: string[], prompt: string): [string, string[]] {
  if (vendor === 'codex') return [program, ['exec', ...args, prompt]];
  return [program, [...args, ...(vendor === 'gemini' ? ['--skip-trust'] : []), '-p', prompt]];
}

describe.each(VENDORS)('%s', (vendor) => {
  const cli = CLIS[vendor];
  const [models, project] = [new FakeModels(), new Repository()];
  let server: Program;
  let env: Record<string, string>;

  /** Agents run at the same time, so each request gets the next turn of the role whose prompt it has. */
  const turns: Record<'Plan the work' | 'Review task' | 'Implement task', Turn[]> = {
    'Plan the work': [],
    'Review task': [],
    'Implement task': [],
  };
  const bodies = () => models.requests.map(({ body }) => JSON.stringify(body));
  const move = (verb: string) => cli.tool('hookline', 'transition_task', { verb });
  const lands = (file: string) =>
    until(`${file} to land`, () => project.git('ls-tree', '--name-only', 'main').includes(file), PATIENCE_MS);

  beforeAll(async () => {
    models.otherwise = async () => {
      const body = bodies().at(-1) ?? '';
      const turn =
        Object.entries(turns)
          .find(([prompt]) => body.includes(prompt))?.[1]
          .shift() ?? DONE;
      return typeof turn === 'function' ? turn() : turn;
    };
    project.create().commit('First', { 'package.json': JSON.stringify({ scripts: { test: 'true' } }) });
    const home = join(project.scratch, `${vendor}-home`);
    const setUp = cli.setUp(await models.start(), home);
    ({ env } = setUp);
    mkdirSync(home);
    for (const [name, content] of Object.entries(setUp.files ?? {})) {
      mkdirSync(dirname(join(home, name)), { recursive: true });
      writeFileSync(join(home, name), content);
    }
    await project.run(['init']);
    const config = parseDocument(project.read('.hookline/config.yaml'));
    config.set('defaultRunner', vendor);
    config.setIn(['roles', 'impl', 'allowCommands'], ['touch']);
    config.set('runners', { [vendor]: { type: vendor, command: [installed(vendor)], env } });
    project.write('.hookline/config.yaml', config.toString());
    server = project.launch(['up', '--port', '0'], {
      npm_config_offline: 'true',
      npm_config_update_notifier: 'false',
    });
    await server.says(/is ready at/);
  }, 600_000);

  afterAll(async () => {
    models.stop();
    await server.stop();
    project.destroy();
  });

  it("plans a request, gives the author a person's message with its next tool's result, and lands the work", async () => {
    const steer = async () => {
      await project.run(['messages', 'post', 'task:shop/store', 'Use postgres, not mysql.']);
      return cli.shell('touch store.txt');
    };
    turns['Plan the work'].push(cli.tool('hookline', 'add_task', { id: 'store', dependsOn: [] }));
    turns['Implement task'].push(steer, move('submit'));
    turns['Review task'].push(move('approve'));
    const planned = await project.run([
      'plan',
      'Keep the orders. Never include e-mail addresses.',
      '--chain',
      'shop',
      '--yes',
    ]);
    expect(planned.stdout).toMatch(/Wave 1 +shop\/store/);
    await lands('store.txt');

    const of = (prompt: string) => bodies().filter((body) => body.includes(prompt));
    const [first, second] = of('Implement task');
    expect([first, of('Review task')[0]]).toEqual(
      Array(2).fill(expect.stringContaining('Never include e-mail')),
    );
    expect([second?.includes('Use postgres'), of('Review task').join('').includes('Use postgres')]).toEqual([
      true,
      false,
    ]);
    expect((await project.run(['watch', '--until-idle'])).exitCode).toBe(0);
  }, 240_000);

  it('stops an author for a person, who goes on with its conversation in its checkout and submits', async () => {
    let isWaiting = false;
    const hang = () => new Promise<never>(() => (isWaiting = true));
    // Gemini takes a turn that is stopped out of its conversation, so there an earlier one ends with a question.
    const asks = vendor === 'gemini' ? [cli.tool('hookline', 'ask', { text: 'Which colour?' }), DONE] : [];
    turns['Implement task'].push(cli.shell('touch draft.txt'), ...asks, hang);
    turns['Review task'].push(move('approve'));
    await project.run(['task', 'add', 'logo']);
    if (asks.length > 0)
      await until(
        'its question',
        async () =>
          /waiting/.test((await project.run(['sessions', 'list', '--role', 'impl'])).stdout) &&
          (await project.run(['answer', 'logo', 'Teal.'])).exitCode === 0,
        PATIENCE_MS,
      );
    await until('its last request', () => isWaiting, PATIENCE_MS);
    const taken = await project.run(['task', 'take', 'logo', '--json']);
    const { folder, resume } = JSON.parse(taken.stdout) as { folder: string; resume: string[] };

    await execa(...headless(vendor, resume, 'Where were we?'), {
      cwd: folder,
      env: { ...project.env, ...env },
      extendEnv: false,
      input: '',
    });
    expect(bodies().at(-1)).toMatch(/touch draft.txt.*Where were we/);

    writeFileSync(join(folder, 'mine.txt'), '');
    await project.run(['task', 'submit', 'logo'], { cwd: folder });
    await lands('mine.txt');
    expect(project.has('draft.txt')).toBe(true);
  }, 240_000);
});
