import TinyQueue from 'tinyqueue';
import { taskNamedIn, UNDER_WAY } from '#contracts';
import type { Fact, TaskStatus } from '#contracts';
import type { Session } from '#sessions/api';
import type { Task } from './api/views.js';
import { isChainComplete, isTaskFact, subjectOf } from './board.js';
import type { BoardFact } from './board.js';

interface Candidate {
  subject: string;
  priority: number;
  /** In epoch milliseconds. */
  createdAt: number;
  /** Orders tasks that were added in the same millisecond. */
  sequence: number;
  isQueued: boolean;
}

const ENDS_QUESTION = ['question:answered', 'session:completed', 'session:failed', 'session:cancelled'];

/**
 * Chooses the task that `autostart` tries next, at a cost that hardly grows with the plan. It knows no dependencies:
 * the caller checks a task on its board, and sets it aside until the thing that it waits for changes.
 */
export class StartQueue {
  readonly underWay = new Map<string, TaskStatus>();
  private readonly todo = new Map<string, Candidate>();
  private readonly queued = new TinyQueue<Candidate>(
    [],
    (a, b) => b.priority - a.priority || a.createdAt - b.createdAt || a.sequence - b.sequence,
  );
  private readonly waiting = new Map<string, Set<string>>();
  private readonly starting = new Set<string>();
  private readonly asking = new Map<string, string | undefined>();
  private sequence = 0;

  constructor(tasks: Task[] = [], sessions: Session[] = []) {
    for (const task of tasks) this.update(task);
    for (const session of sessions)
      if (session.question) this.asking.set(session.sessionId, taskNamedIn(session));
  }

  /** How many of `autostart`'s places are taken. A task that is `held` out of its merge queue takes none. */
  placesTaken(held: string[] = []): number {
    const subjects = new Set([...this.underWay.keys(), ...this.starting]);
    for (const subject of [...this.asking.values(), ...held]) subjects.delete(subject ?? '');
    return subjects.size;
  }

  /** Applying a run of events again leaves the queue as it was. */
  apply(event: Fact): void {
    const fact = event as BoardFact;
    const { type, subject = '', data } = event;
    if (isTaskFact(fact)) {
      const { task, chain } = fact.data;
      this.update(task);
      this.wake(subject);
      // An import can complete a chain with no event of the chain's own.
      if (chain && isChainComplete(chain)) this.wake(chain.id);
    } else if (fact.type === 'hook:requested') {
      if (fact.data.trigger.type.endsWith(':started')) this.markStarting(fact.data.guarding.move.subject);
    } else if (fact.type === 'hook:refused') {
      this.starting.delete(subject);
      this.enqueue(subject);
    } else if (fact.type === 'chain:started') {
      if (fact.data.workflowId !== undefined) this.wake(fact.data.workflowId);
    } else if (type === 'question:asked') {
      this.asking.set(data.sessionId as string, taskNamedIn(data));
    } else if (ENDS_QUESTION.includes(type)) {
      this.asking.delete(data.sessionId as string);
    } else {
      this.wake(subject);
    }
  }

  /** Takes the `todo` task with the highest priority, and then the oldest. It is offered again once it has changed. */
  next(): string | undefined {
    for (let candidate = this.queued.pop(); candidate; candidate = this.queued.pop()) {
      candidate.isQueued = false;
      if (this.todo.get(candidate.subject) === candidate) return candidate.subject;
    }
    return undefined;
  }

  setAside(subject: string, cause: string): void {
    this.waiting.set(cause, (this.waiting.get(cause) ?? new Set<string>()).add(subject));
  }

  /** Gives a task a place before its `task:started` has been read. */
  markStarting(subject: string): void {
    if (this.todo.has(subject)) this.starting.add(subject);
  }

  private update(task: Task): void {
    const { status, priority, createdAt } = task;
    const subject = subjectOf(task);
    if (UNDER_WAY.includes(status) && !task.taken) this.underWay.set(subject, status);
    else this.underWay.delete(subject);

    if (status === 'todo') {
      const sequence = this.todo.get(subject)?.sequence ?? this.sequence++;
      this.todo.set(subject, {
        subject,
        priority,
        createdAt: Date.parse(createdAt),
        sequence,
        isQueued: false,
      });
      this.enqueue(subject);
    } else {
      this.todo.delete(subject);
      this.starting.delete(subject);
    }
  }

  private wake(cause: string): void {
    for (const subject of this.waiting.get(cause) ?? []) this.enqueue(subject);
    this.waiting.delete(cause);
  }

  private enqueue(subject: string): void {
    const candidate = this.todo.get(subject);
    if (!candidate || candidate.isQueued) return;
    candidate.isQueued = true;
    this.queued.push(candidate);
  }
}
