import { Injectable } from '@nestjs/common';
import { In } from 'typeorm';
import { LIVE_SESSION_STATUSES, taskNamedIn } from '#contracts';
import type { Need, Status, WorkflowWait } from '#contracts';
import { isComplete } from '#lifecycle';
import { READ_MODELS } from '#store';
import { CurrentDefinitions } from '../deciding/current-definitions.js';
import { questionsIn } from '../questions/questions.query.js';
import { ReadModels } from '../reading/read-models.js';
import { WorkflowViews } from '../workflows/workflow-views.js';

/** How many items of each kind are listed, oldest first. */
export const MOST = { take: 100, order: { position: 'ASC' } } as const;

const WORKFLOW_REMEDIES: Partial<Record<WorkflowWait['for'], Need['verb']>> = {
  approval: 'approve',
  retry: 'advance',
  resume: 'resume',
};

/** Finds the workflows, chains, tasks and sessions that will not go on without a person. */
@Injectable()
export class StalledWork {
  constructor(
    private readonly models: ReadModels,
    private readonly views: WorkflowViews,
    private readonly definitions: CurrentDefinitions,
  ) {}

  async read(): Promise<Pick<Status, 'waitingForPerson' | 'needs' | 'unattended'>> {
    const waits = await Promise.all([
      this.workflows(),
      this.blockedTasks(),
      this.releasedChains(),
      this.heldSessions(),
      this.questions(),
    ]);
    const needs = waits.flat();
    return { waitingForPerson: needs.map(sentenceOf), needs, unattended: await this.unattended() };
  }

  private async workflows(): Promise<Need[]> {
    const needs: Need[] = [];
    for (const { key } of await this.models
      .of(READ_MODELS.workflows)
      .find({ where: { status: In(['active', 'paused']) }, ...MOST })) {
      const { stageName, waiting } = await this.views.of(key);
      if (!waiting?.needsPerson) continue;
      const verb = WORKFLOW_REMEDIES[waiting.for];
      needs.push({ kind: 'workflow', id: key, stage: stageName, verb, reason: waiting.reason });
    }
    return needs;
  }

  private async blockedTasks(): Promise<Need[]> {
    const rows = await this.models.of(READ_MODELS.tasks).find({ where: { status: 'blocked' }, ...MOST });
    return rows.map(({ key, state: { reason } }) => ({
      kind: 'task',
      id: key,
      verb: 'unblock',
      reason: `is blocked${reason === undefined ? '' : ` (${reason})`}`,
    }));
  }

  private async heldSessions(): Promise<Need[]> {
    const rows = await this.models.of(READ_MODELS.sessions).find({ where: { status: 'held' }, ...MOST });
    return rows.map(({ key, role, state }) => ({
      kind: 'session',
      id: key,
      verb: 'release',
      reason: `a ${role} session is held, as ${state.session.waiting}`,
    }));
  }

  /** The question of a stage's agent is listed with its workflow. */
  private async questions(): Promise<Need[]> {
    const rows = await this.models.of(READ_MODELS.sessions).find({ where: { is_asking: true }, ...MOST });
    return questionsIn(rows).flatMap((question): Need[] => {
      const { sessionId, questionId, role, text, workflowId } = question;
      const task = taskNamedIn(question);
      if (task === undefined && workflowId !== undefined) return [];
      const asker = `the ${role} agent${task === undefined ? '' : ` of task ${task}`}`;
      const reason = `${asker} asks: ${text}; "hookline answer ${questionId} TEXT" answers it`;
      return [{ kind: 'session', id: sessionId, verb: 'answer', reason }];
    });
  }

  /**
   * The chains whose dependencies are complete but that have not started. A chain starts by itself only when its last
   * dependency completes, or by `autostart`, or on `resume`.
   */
  private async releasedChains(): Promise<Need[]> {
    const { config, isPaused } = await this.definitions.read();
    if (isPaused || (config.autostart?.limit ?? 0) > 0) return [];
    const chains = this.models.of(READ_MODELS.chains);
    const dependents = (await chains.findBy({ status: 'todo' }))
      .filter(({ state }) => state.dependsOn.length > 0)
      .slice(0, MOST.take);
    const needs: Need[] = [];
    for (const { key, state } of dependents) {
      const isReleased = (await chains.findBy({ key: In(state.dependsOn) })).every((row) =>
        isComplete(row.state),
      );
      if (
        isReleased &&
        !(await this.models.of(READ_MODELS.tasks).existsBy({ chain_id: key, status: 'done' }))
      ) {
        needs.push({ kind: 'chain', id: key, verb: 'start', reason: 'waits for no other chain now' });
      }
    }
    return needs;
  }

  private async unattended(): Promise<Status['unattended']> {
    const [tasks, sessions] = await Promise.all([
      this.models
        .of(READ_MODELS.tasks)
        .find({ where: { status: In(['in-progress', 'in-review']) }, order: MOST.order }),
      this.models.of(READ_MODELS.sessions).findBy({ status: In(LIVE_SESSION_STATUSES) }),
    ]);
    const executions = await this.models
      .of(READ_MODELS.executions)
      .createQueryBuilder('row')
      .select('distinct row.subject', 'subject')
      .where("row.status in ('queued', 'running') and row.subject = any(:subjects)", {
        subjects: tasks.map(({ key }) => key),
      })
      .getRawMany<{ subject: string }>();
    const attended = new Set([
      ...sessions.map(({ state }) => taskNamedIn(state.session)),
      ...executions.map(({ subject }) => subject),
    ]);
    const idle = tasks.filter(({ key }) => !attended.has(key)).slice(0, MOST.take);
    if (idle.length === 0) return [];
    const recent = await this.models.of(READ_MODELS.sessions).find({ ...MOST, order: { position: 'DESC' } });
    return idle.map(({ key, state }) => ({
      ...state,
      sessionError: recent.find((row) => taskNamedIn(row.state.session) === key)?.state.session.error,
    }));
  }
}

function sentenceOf({ kind, id, stage, verb, reason }: Need): string {
  return {
    workflow: `workflow ${id}, in stage ${stage}: ${reason}`,
    task: `task ${id} ${reason}; "hookline task unblock ${id}" frees it`,
    chain: `chain ${id} ${reason}; "hookline chain start ${id}" starts it`,
    session: verb === 'answer' ? reason : `${reason}; "hookline sessions release ${id}" frees it`,
  }[kind];
}
