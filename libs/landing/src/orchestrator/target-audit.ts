import pLimit from 'p-limit';
import { hasCode, HooklineError, messageOf } from '#contracts';
import type { Config, HooklineEvent } from '#contracts';
import { Bus } from '#engine/bus';
import { askService } from '#engine/http';
import { Reacts } from '#engine/reactor';
import type { Reactor, ReactorTerm } from '#engine/reactor';
import { CurrentDefinitions } from '#hooks/orchestrator';
import { findTask, isBeingMerged } from '#tasks';
import type { IndexedTask } from '#tasks';
import type { Task } from '#tasks/api';
import { CurrentPlan } from '#tasks/orchestrator';
import type { ApprovedTasks } from '#tasks/orchestrator';
import { holdOn } from '../holds.js';
import { AUDIT_PATTERN } from '../questions.js';
import type { AuditAnswer, AuditedTask, AuditRequest, Standing } from '../questions.js';
import { putBack, takenOut } from '../reverts.js';
import { LandingTasks } from './landing-tasks.js';
import type { Precondition } from './landing-tasks.js';

const MAX_TASKS_PER_TARGET = 1000;
const PATIENCE_MS = 20_000;
const UNANSWERED_RETRY_MS = 2000;

export interface Audited {
  isAnswered: boolean;
  notes: Map<string, string>;
}

/**
 * Keeps tasks' statuses true to their targets, which people also change: a landed task whose work is gone is reverted,
 * and a waiting or reverted one whose work is there has landed.
 */
@Reacts({ name: 'the audit of the targets' })
export class TargetAudit implements Reactor, ApprovedTasks {
  private readonly tips = new Map<string, string>();
  private readonly inTurn = pLimit(1);
  /** The audit that began after the latest move of a branch, unless it failed. */
  private current?: Promise<void>;

  constructor(
    private readonly bus: Bus,
    private readonly plan: CurrentPlan,
    private readonly definitions: CurrentDefinitions,
    private readonly tasks: LandingTasks,
  ) {}

  start({ wake, onSignal }: ReactorTerm): void {
    this.current = undefined;
    onSignal('branches-moved', () => {
      this.current = undefined;
      wake();
    });
  }

  /** A revert's landing or undoing changes the standing of another task, although the target has not moved since. */
  notice({ type, data }: HooklineEvent): boolean {
    const isOfRevert =
      ['task:landed', 'task:reverted'].includes(type) && Boolean((data.task as Task | undefined)?.reverts);
    if (isOfRevert) {
      this.current = undefined;
      void this.inTurn(() => {
        this.tips.clear();
      });
    }
    return isOfRevert;
  }

  async pass(): Promise<number | undefined> {
    await this.catchUp();
    return this.current ? undefined : UNANSWERED_RETRY_MS;
  }

  /** Waits for an audit of the branches as they last moved, so that nothing starts or lands on work that is gone. */
  catchUp(): Promise<void> {
    return (this.current ??= this.run().then(
      ({ isAnswered }) => {
        if (!isAnswered) this.current = undefined;
      },
      (error: unknown) => {
        this.current = undefined;
        throw error;
      },
    ));
  }

  async requireFresh(): Promise<void> {
    if (!(await this.run()).isAnswered) throw new HooklineError('unavailable', 'no git-worker is answering');
  }

  async held(subjects: string[], config: Config): Promise<string[]> {
    await this.catchUp();
    const { tasks } = await this.plan.read();
    const joined = subjects.filter((subject) => tasks.get(subject)?.isJoined);
    return [...joined, ...(await this.tasks.held(subjects, config))];
  }

  /** Looks at what has happened since the last audit. The tasks in `anew` are looked at from their landing on. */
  run(anew?: ReadonlySet<string>): Promise<Audited> {
    return this.inTurn(async () => {
      const audited: Audited = { isAnswered: true, notes: new Map() };
      const reverted = takenOut((await this.plan.read()).tasks);
      for (const [task, reason] of reverted)
        await this.record(task, { subject: task.subject, isHeld: false, reason });
      for (const [target, tasks] of await this.followed()) {
        const asked = tasks.filter(({ subject }) => anew?.has(subject) ?? true).slice(-MAX_TASKS_PER_TARGET);
        if (asked.length === 0) continue;
        const tip = await this.audit(target, anew ? undefined : this.tips.get(target), asked, audited);
        if (tip !== undefined && !anew) this.tips.set(target, tip);
      }
      return audited;
    });
  }

  private async followed(): Promise<Map<string, IndexedTask[]>> {
    const { landing } = (await this.definitions.read()).config;
    const { tasks, onRevertedWork } = await this.plan.read();
    const reverted = takenOut(tasks);
    const byTarget = new Map<string, IndexedTask[]>();
    for (const task of tasks.values()) {
      const { subject, status, target, commitHash } = task;
      // The merge queue finds out by itself whether a task that is in it has been merged.
      const isFollowed =
        status === 'landing'
          ? (task.isJoined ?? holdOn(task, landing, onRevertedWork.get(subject)))
          : status === 'done' || status === 'reverted';
      if (!isFollowed || reverted.has(task) || target === undefined || commitHash === undefined) continue;
      if (!byTarget.get(target)?.push(task)) byTarget.set(target, [task]);
    }
    for (const own of byTarget.values())
      own.sort((a, b) => Date.parse(a.updatedAt) - Date.parse(b.updatedAt));
    return byTarget;
  }

  private async audit(
    target: string,
    since: string | undefined,
    tasks: IndexedTask[],
    audited: Audited,
  ): Promise<string | undefined> {
    const back = putBack((await this.plan.read()).tasks);
    const request: AuditRequest = { target, since, tasks: tasks.map((task) => asAudited(task, back)) };
    const answer = await askService<AuditAnswer>(this.bus, AUDIT_PATTERN, request, PATIENCE_MS).catch(
      (error: unknown) => {
        if (!hasCode(error, 'unavailable')) throw error;
        audited.isAnswered = false;
        return { refusal: messageOf(error) };
      },
    );
    if ('refusal' in answer) {
      for (const { subject } of tasks)
        audited.notes.set(subject, `It could not be looked for on ${target}: ${answer.refusal}`);
      return undefined;
    }
    const bySubject = new Map(tasks.map((task) => [task.subject, task]));
    for (const standing of answer.standings) {
      const task = bySubject.get(standing.subject);
      if (task) await this.record(task, standing);
      if (standing.isHeld && standing.note !== undefined) audited.notes.set(standing.subject, standing.note);
    }
    return answer.tip;
  }

  private async record(task: IndexedTask, standing: Standing): Promise<void> {
    const { subject, status, target, commitHash, approvedCommit: approved } = task;
    const precondition: Precondition = (board) => {
      const entry = findTask(board, subject);
      const now = entry.task;
      // The queue records the landing that it is making.
      if (now.isJoined && isBeingMerged(board, entry)) return false;
      return now.status === status && now.commitHash === commitHash && !board.pending.has(subject);
    };
    if (!standing.isHeld) {
      if (status === 'done')
        await this.tasks.move({ subject, move: { verb: 'revert', reason: standing.reason }, precondition });
    } else if (status !== 'done') {
      const move = { verb: 'land', commit: standing.commit, approved, target } as const;
      await this.tasks.move({ subject, move, precondition });
    } else if (standing.commit !== commitHash) {
      await this.tasks.rehash(subject, standing.commit, precondition);
    }
  }
}

function asAudited(
  { subject, status, commitHash = '', approvedCommit, joinedAs }: IndexedTask,
  back: Set<string>,
): AuditedTask {
  const commits =
    approvedCommit === undefined
      ? { approved: commitHash }
      : { approved: approvedCommit, landed: commitHash, own: joinedAs?.[0] };
  return { subject, ...commits, isHeld: status === 'done' || back.has(subject) };
}
