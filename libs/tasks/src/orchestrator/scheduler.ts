import { In } from 'typeorm';
import {
  DEFINITIONS_STREAM,
  isInStream,
  isOnBoard,
  isReserved,
  streamOfTask,
  targetOf,
  UNDER_WAY,
  usesPullRequests,
} from '#contracts';
import type { HooklineEvent } from '#contracts';
import { EventStore, READ_MODELS } from '#engine/store';
import type { Definitions } from '#hooks';
import { ReadModels } from '../../../engine/src/http/read-models.js';
import { Reacts } from '../../../engine/src/reactor/reactor.js';
import type { Reactor, ReactorTerm } from '../../../engine/src/reactor/reactor.js';
import { CurrentDefinitions } from '../../../hooks/src/orchestrator/current-definitions.js';
import { ownerOfEndedStep } from '../../../landing/src/orchestrator/landing-steps.js';
import { LandingTasks } from '../../../landing/src/orchestrator/landing-tasks.js';
import { MergeQueue } from '../../../landing/src/orchestrator/merge-queue.js';
import { TargetAudit } from '../../../landing/src/orchestrator/target-audit.js';
import { StartQueue } from '../start-queue.js';
import { Autostart } from './autostart.js';
import { Boards } from './boards.js';

/** How often a merge queue that cannot go on is looked at, and how soon a pass that failed is repeated. */
const RECHECK_MS = 2000;

/** What the scheduler keeps in memory for one term of the process manager. */
interface Memory {
  /** The events that it has taken and not yet applied. */
  inbox: HooklineEvent[];
  /** The position of the latest event that it has taken. */
  position: number;
  /** Neither `autostart` nor `landing` is set, so it keeps no queue and needs no task's events. */
  isOff: boolean;
  queue?: StartQueue;
  /** The head of the history when the queue was loaded. Until it has taken that event, the queue may be behind. */
  loadedAt: number;
  /** The targets whose latest step has ended. */
  ended: Set<string>;
  /** A branch may have moved since the last audit of the targets. */
  mustAudit: boolean;
}

/**
 * Runs `autostart` and the merge queues. It follows the process manager's events in a loop of its own, so that it never
 * holds up a guard's verdict. After any failure it loads its memory again.
 */
@Reacts({ name: 'the scheduler' })
export class Scheduler implements Reactor {
  private memory = emptyMemory(0);

  constructor(
    private readonly store: EventStore,
    private readonly models: ReadModels,
    private readonly boards: Boards,
    private readonly definitions: CurrentDefinitions,
    private readonly autostart: Autostart,
    private readonly mergeQueue: MergeQueue,
    private readonly tasks: LandingTasks,
    private readonly audit: TargetAudit,
  ) {}

  start({ position, wake, onSignal }: ReactorTerm): void {
    this.memory = emptyMemory(position);
    onSignal('branches-moved', () => {
      this.memory.mustAudit = true;
      wake();
    });
  }

  notice(event: HooklineEvent): boolean {
    const { memory } = this;
    const isWanted =
      event.stream === DEFINITIONS_STREAM ||
      ownerOfEndedStep(event, 'landing') !== undefined ||
      (!memory.isOff && bearsOnStarts(event));
    const wasBehind = memory.position < memory.loadedAt;
    if (isWanted) memory.inbox.push(event);
    memory.position = event.position;
    return isWanted || wasBehind;
  }

  async pass({ signal }: ReactorTerm): Promise<number | undefined> {
    return (await this.advance(this.memory, signal)) ? RECHECK_MS : undefined;
  }

  forget(): void {
    this.memory.queue = undefined;
    this.memory.mustAudit = true;
  }

  /** Returns true if it must be repeated soon, even if nothing happens. */
  private async advance(memory: Memory, signal: AbortSignal): Promise<boolean> {
    const { position } = memory;
    for (const event of memory.inbox.splice(0)) {
      const target = ownerOfEndedStep(event, 'landing');
      if (target !== undefined) memory.ended.add(target);
      // A task that was passed over under the old settings may start under the new ones.
      else if (['hook:configured', 'hook:work-resumed'].includes(event.type)) memory.queue = undefined;
      else if (event.stream !== DEFINITIONS_STREAM) memory.queue?.apply(event);
    }
    if (memory.mustAudit) {
      memory.mustAudit = false;
      if (!(await this.audit.run()).isAnswered) memory.mustAudit = true;
    }
    const definitions = await this.definitions.read();
    const { autostart, landing } = definitions.config;
    memory.isOff = !autostart && !landing;
    if (memory.isOff) memory.queue = undefined;
    else if (!memory.queue) await this.load(memory);
    if (position < memory.loadedAt) return memory.position >= memory.loadedAt && this.advance(memory, signal);

    const mustRecheck = await this.advanceMergeQueues(memory, definitions);
    if (memory.queue) {
      const approved = [...memory.queue.underWay].flatMap(([subject, status]) =>
        status === 'landing' ? subject : [],
      );
      const held = await this.tasks.held(approved, definitions.config);
      await this.autostart.fillPlaces(memory.queue, held, definitions, signal);
    }
    return mustRecheck || memory.mustAudit;
  }

  private async load(memory: Memory): Promise<void> {
    await this.models.catchUp();
    const [tasks, sessions] = await Promise.all([
      this.models
        .of(READ_MODELS.tasks)
        .find({ where: { status: In(['todo', ...UNDER_WAY]) }, order: { position: 'ASC' } }),
      this.models.of(READ_MODELS.sessions).findBy({ status: In(['waiting', 'running']) }),
    ]);
    const { events } = await this.store.read({ published: true, descending: true, limit: 1 });
    memory.loadedAt = events[0]?.position ?? 0;
    memory.queue = new StartQueue(
      tasks.map(({ state }) => state),
      sessions.map(({ state }) => state.session),
    );
  }

  private async advanceMergeQueues({ queue, ended }: Memory, definitions: Definitions): Promise<boolean> {
    const { landing } = definitions.config;
    const byTarget = new Map([...ended].map((target): [string, string[]] => [target, []]));
    for (const [subject, status] of queue?.underWay ?? []) {
      if (status !== 'landing' || !landing || usesPullRequests(landing)) continue;
      // A chain's metadata never changes, so any version of its board names the target.
      const cached = this.boards.cached(streamOfTask(subject));
      const { board } = cached.version > 0 ? cached : await this.boards.ofTask(subject);
      const target = targetOf(board.chain, landing);
      if (!byTarget.get(target)?.push(subject)) byTarget.set(target, [subject]);
    }
    let mustRecheck = false;
    for (const [target, own] of byTarget)
      mustRecheck = (await this.mergeQueue.advance(target, own, definitions)) || mustRecheck;
    ended.clear();
    return mustRecheck;
  }
}

function bearsOnStarts(event: HooklineEvent): boolean {
  return (
    isOnBoard(event) ||
    ((isInStream(event, 'session') || isInStream(event, 'workflow')) && !isReserved(event.type))
  );
}

function emptyMemory(position: number): Memory {
  return { inbox: [], position, isOff: false, loadedAt: 0, ended: new Set(), mustAudit: true };
}
