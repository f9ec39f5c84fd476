import { DEFINITIONS_STREAM, hasCode, idInStream, messageOf } from '#contracts';
import type { HooklineEvent } from '#contracts';
import { endedRequest, Reacts } from '#engine/reactor';
import type { Reactor, ReactorTerm } from '#engine/reactor';
import { Log, throttled } from '#engine/service';
import type { Definitions } from '#hooks';
import { CurrentDefinitions } from '#hooks/orchestrator';
import type { QueueObstacle } from '../queue.js';
import { LandingTasks } from './landing-tasks.js';
import type { TaskLock, TaskMove } from './landing-tasks.js';

const RETRY_MS = 2000;

/** A plan is carried out in the order of these fields. */
export interface LandingPlan {
  /** If a task cannot be locked it has moved meanwhile, and the rest of the plan is dropped. */
  locks?: TaskLock[];
  save?: () => Promise<void>;
  moves?: TaskMove[];
  obstacle?: QueueObstacle;
  looks?: [id: string, delayMs: number][];
}

export interface LandingStrategy {
  readonly streamKind: 'landing' | 'pull-request';
  survey(definitions: Definitions): Promise<string[]>;
  concernedBy(event: HooklineEvent): string | boolean | undefined;
  /** A plan depends on the store alone, so planning may be repeated. */
  plan(id: string, definitions: Definitions): Promise<LandingPlan>;
  recover?(id: string, error: unknown, definitions: Definitions): Promise<LandingPlan>;
}

interface Timetable {
  needsSurvey: boolean;
  /** When each stream is next looked at, in epoch milliseconds. */
  times: Map<string, number>;
  obstructed: Set<string>;
}

@Reacts({ name: 'landing' })
export class LandingDriver implements Reactor {
  private readonly timetables = new Map<LandingStrategy, Timetable>();
  private readonly warn: (message: string) => void;

  constructor(
    private readonly definitions: CurrentDefinitions,
    private readonly tasks: LandingTasks,
    log: Log,
  ) {
    this.warn = throttled(log);
  }

  add(strategy: LandingStrategy): void {
    this.timetables.set(strategy, { needsSurvey: true, times: new Map(), obstructed: new Set() });
  }

  start({ wake, onSignal }: ReactorTerm): void {
    for (const strategy of this.timetables.keys()) this.add(strategy);
    const lookAtObstructed = (): void => {
      for (const timetable of this.timetables.values()) {
        for (const id of timetable.obstructed) schedule(timetable, id, 0);
        if (timetable.obstructed.size > 0) wake();
      }
    };
    onSignal('branches-moved', lookAtObstructed);
    onSignal('checkout-changed', lookAtObstructed);
  }

  notice(event: HooklineEvent): boolean {
    const isSetting =
      event.stream === DEFINITIONS_STREAM && ['hook:configured', 'hook:work-resumed'].includes(event.type);
    let isDue = false;
    for (const [strategy, timetable] of this.timetables) {
      const ended = endedRequest(event, strategy.streamKind);
      const concerned = isSetting || (ended ? idInStream(ended) : strategy.concernedBy(event));
      if (concerned === true) timetable.needsSurvey = true;
      else if (concerned) schedule(timetable, concerned, 0);
      isDue ||= Boolean(concerned);
    }
    return isDue;
  }

  forget(): void {
    for (const timetable of this.timetables.values()) timetable.needsSurvey = true;
  }

  async pass({ signal }: ReactorTerm): Promise<number | undefined> {
    for (const [strategy, timetable] of this.timetables) {
      if (timetable.needsSurvey) {
        timetable.needsSurvey = false;
        for (const id of await strategy.survey(await this.definitions.read())) schedule(timetable, id, 0);
      }
      const due = [...timetable.times].filter(([, time]) => time <= Date.now()).sort((a, b) => a[1] - b[1]);
      for (const [id] of due) await this.look(strategy, timetable, id, signal);
    }
    const times = [...this.timetables.values()].flatMap((timetable) => [...timetable.times.values()]);
    return times.length === 0 ? undefined : Math.max(times.reduce((a, b) => Math.min(a, b)) - Date.now(), 0);
  }

  private async look(
    strategy: LandingStrategy,
    timetable: Timetable,
    id: string,
    signal: AbortSignal,
  ): Promise<void> {
    signal.throwIfAborted();
    const definitions = await this.definitions.read();
    timetable.times.delete(id);
    // A change in the repository during the look must not be missed.
    timetable.obstructed.add(id);
    try {
      await this.carryOut(await strategy.plan(id, definitions), timetable, id);
    } catch (error) {
      signal.throwIfAborted();
      const isUnanswered = hasCode(error, 'unavailable');
      if (!isUnanswered) this.warn(`landing failed for ${id}, and will try again: ${messageOf(error)}`);
      const recovery = isUnanswered ? undefined : await strategy.recover?.(id, error, definitions);
      await this.carryOut(recovery ?? { looks: [[id, RETRY_MS]] }, timetable, id);
    }
  }

  private async carryOut(plan: LandingPlan, timetable: Timetable, id: string): Promise<void> {
    const { locks = [], moves = [], obstacle, looks = [] } = plan;
    if (!obstacle || obstacle.kind === 'error') timetable.obstructed.delete(id);
    for (const lock of locks) if (!(await this.tasks.setLock(lock))) return;
    await plan.save?.();
    for (const move of moves) await this.tasks.move(move);
    if (obstacle) schedule(timetable, id, Date.parse(obstacle.retryAt) - Date.now());
    for (const [other, delayMs] of looks) schedule(timetable, other, delayMs);
  }
}

/** Keeps an earlier time, such as one that an event has set while the stream was being looked at. */
function schedule({ times }: Timetable, id: string, delayMs: number): void {
  times.set(id, Math.min(times.get(id) ?? Infinity, Date.now() + delayMs));
}
