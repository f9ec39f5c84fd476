import { isOnBoard, taskNamedIn } from '#contracts';
import type { HooklineEvent } from '#contracts';
import { ownerOfEndedStep } from '../../../landing/src/orchestrator/landing-steps.js';
import type { PullRequestDecision } from '../pull-request-decisions.js';
import { isFollowed } from '../pull-request-state.js';

/** The key of the issues in the timetable. All other keys are tasks' subjects, which hold no space. */
export const ISSUES = 'the issues';

/** How soon GitHub is asked again while it is working something out. */
const SOON_MS = 3000;

/** When the issues and each task's pull request are next looked at, and which pull request may be merged next. */
export class PollTimetable {
  /** In epoch milliseconds. */
  private readonly times = new Map<string, number>();
  /** The task that has the turn, by target. */
  private readonly turns = new Map<string, string>();
  private readonly awaitingTurn = new Set<string>();

  /** Brings forward what an event bears on. Returns whether there is any. */
  notice(event: HooklineEvent): boolean {
    const key = this.keyOf(event);
    if (key !== undefined) this.plan(key, 0);
    return key !== undefined;
  }

  /** Keeps an earlier time, such as one that an event has set while the key was being looked at. */
  plan(key: string, delayMs: number): void {
    this.times.set(key, Math.min(this.times.get(key) ?? Infinity, Date.now() + delayMs));
  }

  /** Takes out all that is due, longest due first. */
  takeDue(): string[] {
    const due = [...this.times].filter(([, time]) => time <= Date.now()).sort((a, b) => a[1] - b[1]);
    for (const [key] of due) this.times.delete(key);
    return due.map(([key]) => key);
  }

  get untilNext(): number | undefined {
    if (this.times.size === 0) return undefined;
    return Math.max([...this.times.values()].reduce((a, b) => Math.min(a, b)) - Date.now(), 0);
  }

  /** Plans the next look at a pull request. */
  planAfter(
    subject: string,
    { state, step, awaits, target }: PullRequestDecision & { target: string },
    pollMs: number,
  ): void {
    if (state.approval?.hasTurn) this.turns.set(target, subject);
    else this.endTurn(subject);
    if (awaits === 'turn') this.awaitingTurn.add(subject);
    if (!isFollowed(state)) return;
    this.plan(subject, awaits === 'github' ? Math.min(SOON_MS, pollMs) : pollMs);
    if (state.obstacle && !step) this.plan(subject, Date.parse(state.obstacle.retryAt) - Date.now());
  }

  isTurnFree(target: string, subject: string): boolean {
    return (this.turns.get(target) ?? subject) === subject;
  }

  endTurn(subject: string): void {
    const [target] = [...this.turns].find(([, holder]) => holder === subject) ?? [];
    if (target === undefined) return;
    this.turns.delete(target);
    for (const other of this.awaitingTurn) this.plan(other, 0);
    this.awaitingTurn.clear();
  }

  private keyOf(event: HooklineEvent): string | undefined {
    const { type, subject, data } = event;
    if (isOnBoard(event)) {
      const isOfTask = type.startsWith('task:') || (data.move as { of?: string } | undefined)?.of === 'task';
      return isOfTask && type !== 'task:created' ? subject : undefined;
    }
    if (!type.startsWith('github:')) return ownerOfEndedStep(event, 'pull-request');
    if (/^github:(issues|issue_dependencies)\./.test(type)) return ISSUES;
    // Anyone with a token can emit such an event, so its task may not exist.
    const task = taskNamedIn(data);
    return task !== undefined && this.times.has(task) ? task : undefined;
  }
}
