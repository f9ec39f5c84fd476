import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { Deployment } from '../harness/deployment.js';
import type { Mode } from '../harness/deployment.js';
import { violations } from './checker.js';
import { FAULTS, LEASE_SECONDS } from './faults.js';
import type { FaultName } from './faults.js';
import { HOOKS, Load } from './load.js';

export interface Plan {
  mode: Mode;
  events: number;
  faults: FaultName[];
  /** It decides the order of the faults, and when each strikes. What the processes are doing then is chance. */
  seed: number;
  env?: NodeJS.ProcessEnv;
  report?: (line: string) => void;
}

/** Sends the events, with one fault in each equal share of them, and returns what the checker finds. */
export async function runWithFaults({ mode, events, faults, seed, env, report }: Plan): Promise<string[]> {
  const [order = []] = fc.sample(fc.shuffledSubarray(faults, { minLength: faults.length }), {
    seed,
    numRuns: 1,
  });
  const delays = fc.sample(fc.noBias(fc.integer({ min: 300, max: 2000 })), { seed, numRuns: faults.length });
  const hookline = new Deployment(mode, {
    files: { '.hookline/hooks.yaml': HOOKS },
    env: { HOOKLINE_LEASE_SECONDS: String(LEASE_SECONDS), ...env },
    usesGit: faults.includes('kill the git-worker'),
    without: faults.includes('kill the agent-spawner') ? [] : ['agent-spawner'],
  });
  try {
    await hookline.start();
    if (mode === 'distributed')
      await Promise.all([hookline.serve('hook-dispatcher'), hookline.serve('command-worker')]);
    const load = new Load(hookline);
    const sentBefore = (index: number) => Math.round((events * index) / order.length);
    for (const [index, name] of order.entries()) {
      const strike = async () => {
        await sleep(delays[index]);
        const measured = await FAULTS[name](hookline);
        report?.(
          `${name}, from event ${sentBefore(index)}${typeof measured === 'string' ? `: ${measured}` : ''}`,
        );
      };
      await Promise.all([load.send(sentBefore(index + 1) - sentBefore(index)), strike()]);
    }
    await load.finish();
    await hookline.idle().catch(async (error: unknown) => {
      const { queues, attention } = await hookline.api.status();
      const { items } = await hookline.api.executions.list({ status: 'queued,running', limit: 5 });
      const oldest = items.map(({ hookName, subject, waiting }) => `${hookName} on ${subject}: ${waiting}`);
      throw new Error(`work is left: ${JSON.stringify({ oldest, attention, queues })}`, { cause: error });
    });
    if (load.acknowledged.length !== events)
      throw new Error(`only ${load.acknowledged.length} were acknowledged`);
    return await violations(hookline, load.acknowledged);
  } finally {
    await hookline.destroy();
  }
}
