import { Injectable } from '@nestjs/common';
import { In } from 'typeorm';
import { taskSubject } from '#contracts';
import type { Status, Task } from '#contracts';
import { isComplete, subjectOf } from '#lifecycle';
import { READ_MODELS } from '#store';
import { ReadModels } from '../reading/read-models.js';
import { WorkflowViews } from '../workflows/workflow-views.js';

/** Of each kind, oldest first. */
const MOST = { take: 100, order: { position: 'ASC' } } as const;

/** What on the line will not move by itself. */
@Injectable()
export class LineStatus {
  constructor(
    private readonly models: ReadModels,
    private readonly views: WorkflowViews,
  ) {}

  async read(): Promise<Pick<Status, 'waitingForPerson' | 'unattended'>> {
    const waits = await Promise.all([
      this.workflows(),
      this.blockedTasks(),
      this.releasedChains(),
      this.heldSessions(),
    ]);
    return { waitingForPerson: waits.flat(), unattended: await this.unattended() };
  }

  private async workflows(): Promise<string[]> {
    const lines: string[] = [];
    for (const { key } of await this.models
      .of(READ_MODELS.workflows)
      .find({ where: { status: In(['active', 'paused']) }, ...MOST })) {
      const { stageName, waiting } = await this.views.of(key);
      if (waiting?.needsPerson) lines.push(`workflow ${key}, in stage ${stageName}: ${waiting.reason}`);
    }
    return lines;
  }

  private async blockedTasks(): Promise<string[]> {
    const rows = await this.models.of(READ_MODELS.tasks).find({ where: { status: 'blocked' }, ...MOST });
    return rows.map(
      ({ key, state: { reason } }) =>
        `task ${key} is blocked${reason === undefined ? '' : ` (${reason})`}; "hookline task unblock ${key}" frees it`,
    );
  }

  private async heldSessions(): Promise<string[]> {
    const rows = await this.models.of(READ_MODELS.sessions).find({ where: { status: 'held' }, ...MOST });
    return rows.map(
      ({ key, role, state }) =>
        `a ${role} session is held, as ${state.session.waiting}; "hookline sessions release ${key}" frees it`,
    );
  }

  /** A chain starts by itself only at the moment when its last dependency completes. */
  private async releasedChains(): Promise<string[]> {
    const chains = this.models.of(READ_MODELS.chains);
    const dependents = (await chains.findBy({ status: 'todo' }))
      .filter(({ state }) => state.dependsOn.length > 0)
      .slice(0, MOST.take);
    const lines: string[] = [];
    for (const { key, state } of dependents) {
      const isReleased = (await chains.findBy({ key: In(state.dependsOn) })).every((row) =>
        isComplete(row.state),
      );
      if (
        isReleased &&
        !(await this.models.of(READ_MODELS.tasks).existsBy({ chain_id: key, status: 'done' }))
      ) {
        lines.push(`chain ${key} waits for no other chain now; "hookline chain start ${key}" starts it`);
      }
    }
    return lines;
  }

  private async unattended(): Promise<Task[]> {
    const [tasks, sessions] = await Promise.all([
      this.models
        .of(READ_MODELS.tasks)
        .find({ where: { status: In(['in-progress', 'in-review']) }, order: MOST.order }),
      this.models.of(READ_MODELS.sessions).findBy({ status: In(['waiting', 'held', 'running']) }),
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
      ...sessions.map(
        ({ state: { session } }) => session.taskId && taskSubject(session.taskId, session.chainId),
      ),
      ...executions.map(({ subject }) => subject),
    ]);
    return tasks
      .map(({ state }) => state)
      .filter((task) => !attended.has(subjectOf(task)))
      .slice(0, MOST.take);
  }
}
