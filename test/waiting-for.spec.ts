import { renameSync } from 'node:fs';
import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import type { TaskDetail } from '#attention/api';
import { hasCode, isUnfinished, UNDER_WAY } from '#contracts';
import type { TaskVerb } from '#contracts';
import { allowedVerbs } from '../libs/tasks/src/task-decisions.js';
import { sized } from './harness/full-run.js';
import { inEachMode } from './harness/in-each-mode.js';
import { isRunning, waitFor } from './harness/processes.js';
import { until } from './harness/until.js';

/**
 * After any run of commands, failures and restarts, every unfinished task has a `waitingFor` that is true, and doing
 * what those say finishes every task. `SEED` and `STEPS` vary the run.
 */

const SEED = Number(process.env.SEED ?? 17);
const STEPS = Number(process.env.STEPS ?? sized({ quick: 8, full: 60 }));
const PLACES = 2;
const PLAN: Record<string, string[]> = { a: [], b: [], c: [], d: ['a', 'b'] };
const IDS = Object.keys(PLAN);

/** An agent notes its process, and does what the test then tells that process. */
const AGENT = `echo $$ > $HOME/$HOOKLINE_TASK.$HOOKLINE_ROLE; ${waitFor('$HOME/$$.order')}; eval "$(cat $HOME/$$.order)"`;
const ORDERS = {
  finish: `if [ $HOOKLINE_ROLE = review ]; then hookline task approve $HOOKLINE_TASK
    else echo $$ >> $HOOKLINE_TASK.txt; git show main:shared.txt > shared.txt; hookline task submit $HOOKLINE_TASK; fi`,
  conflict: '[ $HOOKLINE_ROLE = impl ] && echo $$ > shared.txt && hookline task submit $HOOKLINE_TASK',
  crash: 'kill -9 $$',
  forget: 'true',
  limit: 'echo "{\\"retryAt\\": \\"$(date -u +%FT%TZ)\\"}"; exit 75',
  ask: 'hookline ask Which?',
};
const VERBS: TaskVerb[] = [
  'start',
  'submit',
  'approve',
  'reject',
  'block',
  'unblock',
  'cancel',
  'retry',
  'reopen',
];

const pick = fc.nat(99);
const step = fc.oneof(
  { weight: 8, arbitrary: fc.record({ verb: fc.constantFrom(...VERBS), pick }) },
  { weight: 4, arbitrary: fc.record({ order: fc.constant(ORDERS.finish), pick }) },
  { weight: 8, arbitrary: fc.record({ order: fc.constantFrom(...Object.values(ORDERS)), pick }) },
  { weight: 4, arbitrary: fc.record({ other: fc.constantFrom('answer', 'stop', 'pause', 'resume'), pick }) },
  { weight: 1, arbitrary: fc.record({ other: fc.constant('restart'), pick }) },
);

const files = {
  '.gitignore': '.hookline\n',
  'shared.txt': '',
  '.hookline/config.yaml': JSON.stringify({
    autostart: PLACES,
    landing: { into: 'main', verify: ['true'] },
    worktree: { root: '../worktrees' },
    roles: { impl: { worktree: true, retry: 1 }, review: {} },
    runners: { script: { command: ['sh', '-c', AGENT] } },
    defaultRunner: 'script',
    limits: { repeats: 1000, agentStarts: 1000 },
  }),
  '.hookline/hooks.yaml': `
- { trigger: [task:start, task:reject], actions: [{ type: spawn_agent, role: impl }] }
- { trigger: task:submit, actions: [{ type: spawn_agent, role: review }] }`,
};

inEachMode(
  { files, usesGit: true, quickly: 'distributed', env: { HOOKLINE_LEASE_SECONDS: '3' } },
  (hookline) => {
    const { repo } = hookline;
    let isPaused = false;
    let tasks: TaskDetail[] = [];

    /** The processes of a task's agents that wait for an order. */
    const agentsOf = (id: string, roles = ['impl', 'review']) =>
      roles.flatMap((role) => repo.lines(`../${id}.${role}`)).filter((pid) => isRunning(pid));
    const isOrdered = (pid: string) => repo.has(`../${pid}.order`);
    const order = (pid: string, line: string) => {
      repo.write(`../${pid}.draft`, line);
      renameSync(repo.path(`../${pid}.draft`), repo.path(`../${pid}.order`));
    };
    const setPaused = async (paused: boolean) => {
      await (paused ? hookline.api.pause() : hookline.api.resume());
      isPaused = paused;
    };

    /** Whether the task's lasting wait is as it says, judged by other sources. A wait that ends by itself is never lasting. */
    async function isTrue({ id, status, waitingFor, sessions }: TaskDetail): Promise<boolean> {
      const live = sessions.filter((session) => isUnfinished(session.status));
      const isIdle = live.length === 0 && agentsOf(id).length === 0;
      const statusOf = (other: string) => tasks.find((task) => task.id === other)?.status;
      // oxlint-disable-next-line typescript/switch-exhaustiveness-check -- in this plan, no other kind may last
      switch (waitingFor?.kind) {
        case undefined:
          return agentsOf(id).every((pid) => !isOrdered(pid));
        case 'session': {
          const session = live.find(({ sessionId }) => sessionId === waitingFor.sessionId);
          return (
            session?.status === 'running' &&
            agentsOf(id, [session.role]).length > 0 &&
            !agentsOf(id).some(isOrdered)
          );
        }
        case 'question':
          return (
            (await hookline.api.questions.list()).items.some(({ taskId }) => taskId === id) &&
            !agentsOf(id).some(isOrdered)
          );
        case 'dependency':
          return (
            status === 'todo' &&
            (PLAN[id] ?? []).some((other) => statusOf(other) !== 'done') &&
            waitingFor.needsPerson === (PLAN[id] ?? []).some((other) => statusOf(other) === 'cancelled')
          );
        case 'place':
          return (
            !isPaused &&
            tasks.filter((task) => UNDER_WAY.includes(task.status) && task.waitingFor?.kind !== 'question')
              .length >= PLACES
          );
        case 'resume':
          return isPaused;
        case 'blocked':
          return status === 'blocked' && isIdle;
        case 'approval':
          return status === 'in-review' && isIdle;
        case 'unattended':
          return UNDER_WAY.includes(status) && isIdle;
        default:
          return false;
      }
    }

    /** Waits until every wait is a lasting and true one. On the way no task may lack one, or call a person in vain. */
    async function settle(after: string): Promise<void> {
      const calls = new Map<string, string>();
      const silent: string[] = [];
      await until(`true waits after ${after}`, async () => {
        const { position } = await hookline.api.status();
        tasks = await Promise.all(IDS.map((id) => hookline.api.tasks.get(id)));
        for (const { id, status, waitingFor } of tasks) {
          if (!waitingFor && status !== 'done' && status !== 'cancelled') silent.push(id);
          if (waitingFor?.kind === 'unattended' || waitingFor?.kind === 'approval')
            calls.set(id, waitingFor.text);
        }
        for (const task of tasks)
          if (!(await isTrue(task)))
            throw new Error(`${task.id} is ${task.status}: ${JSON.stringify(task.waitingFor)}`);
        return position === (await hookline.api.status()).position;
      });
      const inVain = [...calls].filter(
        ([id]) => !tasks.find((task) => task.id === id)?.waitingFor?.needsPerson,
      );
      expect({ after, silent, inVain }).toEqual({ after, silent: [], inVain: [] });
    }

    async function take({
      pick,
      ...chosen
    }: {
      pick: number;
      verb?: TaskVerb;
      order?: string;
      other?: string;
    }) {
      const oneOf = <Item>(items: Item[]) => items[pick % items.length];
      const waiting = (kind: string) => oneOf(tasks.filter(({ waitingFor }) => waitingFor?.kind === kind));
      const { verb, other } = chosen;
      if (verb) {
        const id = oneOf(tasks.filter((task) => allowedVerbs(task).includes(verb)))?.id ?? 'a';
        await hookline.api.tasks.transition(id, verb).catch((error: unknown) => {
          if (!hasCode(error, 'transition-refused')) throw error;
        });
      }
      const pid = oneOf(IDS.flatMap((id) => agentsOf(id)));
      if (chosen.order && pid) order(pid, chosen.order);
      const [asking, working] = [waiting('question')?.id, waiting('session')?.waitingFor?.sessionId];
      if (other === 'answer' && asking) await hookline.api.questions.answer(asking, 'That');
      if (other === 'stop' && working) await hookline.api.sessions.cancel(working);
      if (other === 'pause' || other === 'resume') await setPaused(other === 'pause');
      if (other === 'restart') await hookline.crashAll();
    }

    it(`tells truly what every task waits for, with seed ${SEED}`, async () => {
      repo.commit('Start');
      for (const [id, dependsOn] of Object.entries(PLAN)) await hookline.api.tasks.add({ id, dependsOn });
      await settle('the start');
      const steps = fc.sample(step, { seed: SEED, numRuns: STEPS });
      for (const [index, each] of steps.entries()) {
        await take(each);
        await settle(`step ${index}, ${JSON.stringify(each)}`);
      }

      await setPaused(false);
      for (let round = 0; tasks.some(({ waitingFor }) => waitingFor); round++) {
        if (round > 40)
          throw new Error(`they never finish: ${JSON.stringify(tasks.map(({ waitingFor }) => waitingFor))}`);
        await settle(`round ${round} of doing what they say`);
        const command = tasks.find(({ waitingFor }) => waitingFor?.needsPerson)?.waitingFor?.command;
        if (command) await repo.run(command.split(' ').slice(1));
        else for (const pid of IDS.flatMap((id) => agentsOf(id))) order(pid, ORDERS.finish);
      }
    }, 1_200_000);
  },
);
