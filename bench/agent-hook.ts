import { spawnSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { Deployment, MODES } from '../test/harness/deployment.js';
import { BIN } from '../test/harness/repository.js';
import { quantile } from './measures.js';

/**
 * `npm run bench:agent-hook -- [--runs N] [MODE…]` times `hookline agents hook` from its start to its exit, against
 * `node -e 0`. Each round runs every case once, so that a busy machine slows them all alike.
 */

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: 'string', default: '100' } },
});
const WARM_UP_ROUNDS = 10;

const HOOKS = `
- trigger: agent:tool-requested
  timing: before
  when: { tool: shell, command: '*git push*--force*' }
  actions: [{ type: deny, reason: Never force-push. }]
`;

const hook = (event: string, command: string, answer: RegExp): Case => ({
  args: [BIN, 'agents', 'hook', 'claude'],
  input: JSON.stringify({
    session_id: 's',
    hook_event_name: event,
    tool_name: 'Bash',
    tool_input: { command },
  }),
  answer,
});

type Case = { args: string[]; input: string; answer: RegExp };

const CASES: Record<string, Case> = {
  node: { args: ['-e', '0'], input: '', answer: /^$/ },
  noHookListens: hook('PostToolUse', 'git status', /^$/),
  denyChecked: hook('PreToolUse', 'git status', /^$/),
  denied: hook('PreToolUse', 'git push --force', /Never force-push/),
};

/** A person's token is in a file, which takes longer to find than one in the environment. */
async function measure(deployment: Deployment): Promise<object> {
  const { repo } = deployment;
  delete repo.env.HOOKLINE_TOKEN;
  await deployment.start();
  const samples = new Map(Object.keys(CASES).map((name) => [name, [] as number[]]));
  for (let round = -WARM_UP_ROUNDS; round < Number(values.runs); round++) {
    for (const [name, { args, input, answer }] of Object.entries(CASES)) {
      const begin = performance.now();
      const run = spawnSync(process.execPath, args, {
        cwd: repo.root,
        env: repo.env,
        input,
        encoding: 'utf8',
      });
      if (round >= 0) samples.get(name)?.push(performance.now() - begin);
      if (run.status !== 0 || !answer.test(run.stdout))
        throw new Error(`${name}: ${run.stdout}${run.stderr}`);
    }
    // The guard of a denied call is recorded after the answer, which must not slow the next round's `node`.
    await sleep(100);
  }
  const median = (name: string): number => quantile(samples.get(name) ?? [], 0.5);
  return Object.fromEntries(
    [...samples.keys()].map((name) => [
      name,
      { medianMs: median(name), timesNode: Number((median(name) / median('node')).toFixed(2)) },
    ]),
  );
}

for (const mode of MODES.filter((each) => positionals.length === 0 || positionals.includes(each))) {
  const deployment = new Deployment(mode, { files: { '.hookline/hooks.yaml': HOOKS } });
  try {
    console.log(JSON.stringify({ mode, node: process.version, times: await measure(deployment) }));
  } finally {
    await deployment.destroy();
  }
}
