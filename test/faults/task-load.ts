import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from '#contracts';
import type { WaitingTask } from '#tasks/api';
import type { Deployment } from '../harness/deployment.js';
import { until } from '../harness/until.js';
import { PATIENCE_MS } from './system.js';

/** Each agent, with a process that it leaves behind, holds a lock for its task and role. One that finds it held says so. */
export const AGENT = `
id=$HOOKLINE_TASK
exec 9>> $HOME/lock.$id.$HOOKLINE_ROLE
flock -n 9 || echo $id $HOOKLINE_ROLE >> $HOME/overlaps
sleep 200 > /dev/null 2>&1 &`;

/**
 * Prints what Claude Code does. A task's id is its kind, a dash, its round and a letter. A file named broken-, unwanted-
 * or late- must never land.
 */
const IMPLEMENTER = `${AGENT}
exec 3>&1 >&2
say() { echo "{$1}" >&3; }
end() { say "\\"type\\":\\"result\\",\\"subtype\\":\\"success\\",\\"is_error\\":$1,\\"result\\":\\"$2\\""; }
say '"type":"system","subtype":"init","session_id":"talk"'
first() { mkdir $HOME/began.$id 2> /dev/null; }
until_found() { if [ -e $HOME/found.$1 ]; then rm -f $1; else touch $1; fi; }
round=$(echo $id | tr -cd 0-9)
touch work-$id
case $id in
  overloaded-*) first && { say '"type":"assistant","error":"server_error"'; end true 'API Error: 529 Overloaded'; exit 1; };;
  offline-*) first && echo $(($(date +%s) + 10)) > $HOME/offline-until;;
  crash-*) first && exit 3;;
  forget-*) first && { end false Done; exit 0; };;
  slow-*) sleep 8;;
  broken-* | unwanted-*) until_found $id;;
  conflict-*) echo $id > latest;;
  clash-*) rm -f slot$round.$id; ls slot$round.* || touch slot$round.$id;;
  late-*) rm -f $id;;
esac
sleep 1
hookline task submit $id || exit 1
case $id in late-*) touch $id; git add $id; git commit --quiet --message Late;; esac
end false Done`;

const REVIEWER = `${AGENT}
if [ -e unwanted-\${id#*-} ]; then touch $HOME/found.$id; hookline task reject $id --reason unwanted; else hookline task approve $id; fi`;

/** Two tasks that take the same slot each pass alone, and fail together. Each tree that passes is recorded. */
const VERIFY = `
for file in broken-*; do [ -e $file ] && touch $HOME/found.$file && exit 1; done
for file in work-flaky-*; do [ -e $file ] && mkdir $HOME/flaked.$file 2> /dev/null && echo Flaked && exit 1; done
ls | grep ^slot | cut -d. -f1 | uniq -d | grep . && exit 1
sleep 0.5
git rev-parse HEAD^{tree} >> $HOME/passed`;

/** Fails as npm does while its registry is away. */
const SETUP = `[ $(date +%s) -ge $(cat $HOME/offline-until 2> /dev/null || echo 0) ] || { echo npm error code ECONNREFUSED; exit 1; }`;

const script = (name: string) => `sh $HOME/${name}.sh`;
const ROLE = { retry: 100 };

export function configWith(rejections: number): string {
  return JSON.stringify({
    autostart: 6,
    landing: { into: 'main', verify: [script('verify')] },
    worktree: { root: '../worktrees', setup: script('setup') },
    limits: { rejections },
    roles: {
      impl: { ...ROLE, runner: 'implementer', worktree: true },
      review: { ...ROLE, runner: 'reviewer' },
    },
    runners: {
      implementer: {
        type: 'claude',
        command: ['sh', '-c', `exec ${script('implementer')}`, 'claude'],
        requireGuards: false,
      },
      reviewer: { command: ['sh', '-c', `exec ${script('reviewer')}`] },
    },
  });
}

/** Scripts are outside the repository, in the user's home. */
export const TASK_FILES = {
  '../implementer.sh': IMPLEMENTER,
  '../reviewer.sh': REVIEWER,
  '../verify.sh': VERIFY,
  '../setup.sh': SETUP,
  '.hookline/config.yaml': configWith(10),
  '.hookline/hooks/tasks.yaml': `
- { trigger: [task:start, task:reject], actions: [{ type: spawn_agent, role: impl }] }
- { trigger: task:submit, actions: [{ type: spawn_agent, role: review }] }`,
};

/** The kinds of task, in the order in which they are added. Those in one group are added together. */
const GROUPS = [
  ['crash'],
  ['clash', 'clash'],
  ['flaky', 'offline'],
  ['late'],
  ['overloaded'],
  ['cancel'],
  ['broken'],
  ['conflict', 'conflict'],
  ['unwanted'],
  ['forget'],
  ['slow'],
];
const MOST_OPEN = 6;
const LOOK_MS = 2000;
const CANCEL_IN = ['in-progress', 'in-review', 'landing'];

/** A person who keeps adding tasks, cancels some, and retries one only when Hookline says that it needs that. */
export class TaskLoad {
  readonly added: string[] = [];
  /** What each task that was retried had waited for. */
  readonly helped: string[] = [];
  private groups = 0;

  constructor(private readonly hookline: Deployment) {}

  /** Adds up to `most` tasks until it is stopped, and resolves when all have ended, or time is up. */
  async run(most: number, stop: AbortSignal): Promise<void> {
    await this.addGroup();
    for (let deadline = Infinity; Date.now() < deadline;) {
      await sleep(LOOK_MS);
      if (stop.aborted) deadline = Math.min(deadline, Date.now() + PATIENCE_MS);
      const status = await this.hookline.api.status().catch(() => undefined);
      // A partial answer, with the read models behind, may leave out tasks.
      if (!status || status.needsYou.some(({ subject }) => subject === 'event-store')) continue;
      const { tasks } = status;
      // What fails here is seen again at the next look.
      await Promise.allSettled(tasks.map((task) => this.attend(task)));
      if (stop.aborted && tasks.length === 0) return;
      if (!stop.aborted && tasks.length < MOST_OPEN && this.added.length < most) await this.addGroup();
    }
  }

  private async attend({ id, status, waitingFor }: WaitingTask): Promise<void> {
    const { tasks } = this.hookline.api;
    const round = Number(id.replace(/\D/g, ''));
    if (id.startsWith('cancel-') && status === CANCEL_IN[round % CANCEL_IN.length]) {
      await tasks.cancel(id);
    } else if (waitingFor.needsPerson && waitingFor.command === `hookline task retry ${id}`) {
      await tasks.retry(id);
      this.helped.push(`${id}: ${waitingFor.text}`);
    }
  }

  private async addGroup(): Promise<void> {
    const round = Math.floor(this.groups / GROUPS.length);
    const kinds = GROUPS[this.groups++ % GROUPS.length] ?? [];
    for (const id of kinds.map((kind, index) => `${kind}-${round}${'ab'[index]}`)) {
      const add = () =>
        this.hookline.api.tasks.add({ id, title: `Do ${id}` }).catch((error: unknown) => {
          // An earlier try was stored, and its answer lost.
          if (!hasCode(error, 'already-exists')) throw error;
          return true;
        });
      await until(`${id} to be added`, add, PATIENCE_MS);
      this.added.push(id);
    }
  }
}
