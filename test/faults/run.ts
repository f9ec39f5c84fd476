import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Deployment } from '../harness/deployment.js';
import { until } from '../harness/until.js';
import { violations } from './checker.js';
import { gather } from './evidence.js';
import type { Evidence } from './evidence.js';
import type { FaultName } from './faults.js';
import { HOOKS, Load, TICK_MS } from './load.js';
import { strikeAll } from './strikes.js';
import { summary } from './summary.js';
import { PATIENCE_MS, System } from './system.js';
import type { Layout } from './system.js';
import { TASK_FILES, TaskLoad } from './task-load.js';
import { User } from './user.js';

export interface Plan extends Layout {
  faults: FaultName[];
  /** It decides what each fault strikes, when and for how long. What the processes are doing then is chance. */
  seed: number;
  eventsPerSecond: number;
  /** The most tasks to add. Default: none. */
  tasks?: number;
  /** With it, a run that goes wrong also leaves its logs and its evidence in a folder. */
  report?: (line: string) => void;
}

const PROGRESS_EVERY = 50;

/** Keeps events, a schedule, tasks and a user going while the faults strike, lets the work end, and has it checked. */
export async function runWithFaults(plan: Plan): Promise<{ found: string[]; evidence: Evidence }> {
  const { faults, seed, tasks = 0, report } = plan;
  const files = { '.gitignore': 'in\nout\ntrail\n', '.hookline/hooks.yaml': HOOKS };
  const system = new System(plan, { ...files, ...(tasks > 0 && TASK_FILES) }, tasks > 0);
  const { hookline, downtimes } = system;
  const [load, taskLoad, stop] = [new Load(hookline), new TaskLoad(hookline), new AbortController()];
  const [user, tasksEnded] = [new User(hookline, taskLoad.added), new AbortController()];
  const struck: { name: FaultName; part: string; began: Date }[] = [];
  const keep = (evidence?: Evidence) => {
    const folder = mkdtempSync(join(tmpdir(), 'hookline-faults-'));
    writeFileSync(join(folder, 'logs.ndjson'), hookline.logs);
    writeFileSync(join(folder, 'run.json'), JSON.stringify({ seed, struck, evidence }));
    return `the logs and the evidence of seed ${seed} are in ${folder}`;
  };

  try {
    await system.start(() => {
      user.makeBranches();
    });
    const began = Date.now();
    let ended = began;
    const striking = strikeAll(system, faults, seed, (name, part, at) => {
      const count = struck.push({ name, part, began: at });
      if (count % PROGRESS_EVERY === 0)
        report?.(
          `seed ${seed}: ${count} faults, ${load.acknowledged.length} events, ${taskLoad.added.length} tasks`,
        );
    }).finally(() => {
      ended = Date.now();
      stop.abort();
    });
    await Promise.all([
      striking,
      load.run(plan.eventsPerSecond, stop.signal),
      tasks > 0 &&
        taskLoad.run(tasks, stop.signal).finally(() => {
          tasksEnded.abort();
        }),
      tasks > 0 && user.run(tasksEnded.signal),
    ]);
    await finish(hookline, ended);
    system.requireNoCrash();

    await until('the last report', () => user.read());
    const { saved, readings } = user;
    const known = { parcels: load.acknowledged, tasks: taskLoad.added, downtimes, saved, readings };
    const evidence = await gather(hookline, { ...known, period: [began, ended] });
    const found = violations(evidence);
    report?.(summary({ seed, struck, evidence, helped: taskLoad.helped, did: user.did, found }));
    if (found.length > 0) report?.(keep(evidence));
    return { found, evidence };
  } catch (error) {
    report?.(keep());
    throw error;
  } finally {
    stop.abort();
    tasksEnded.abort();
    await system.destroy();
  }
}

/** Lets the schedule pass the time `ended`, turns it off, and waits for all work to end. */
async function finish(hookline: Deployment, ended: number): Promise<void> {
  const { api } = hookline;
  const hasPassed = async () => {
    const [latest] = (await api.events.list({ type: 'schedule:due', order: 'desc', limit: 1 })).items;
    return latest && Date.parse(latest.data.scheduledAt as string) > ended - TICK_MS;
  };
  await until('the schedule to catch up', hasPassed, PATIENCE_MS);
  await until('the schedule to be turned off', () => api.hooks.edit('tick', { enabled: false }));
  await hookline.idle(PATIENCE_MS).catch(async (error: unknown) => {
    const { queues, needsYou } = await api.status();
    const { items } = await api.executions.list({ status: 'queued,running', limit: 5 });
    const oldest = items.map(({ hookName, subject, waiting }) => `${hookName} on ${subject}: ${waiting}`);
    throw new Error(`work is left: ${JSON.stringify({ oldest, needsYou, queues })}`, { cause: error });
  });
}
