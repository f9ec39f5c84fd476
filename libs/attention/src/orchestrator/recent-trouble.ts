import { Injectable } from '@nestjs/common';
import { In, IsNull } from 'typeorm';
import { ATTENTION_MS, FAILURES } from '#contracts';
import type { ExecutionState } from '#engine';
import { ReadModels } from '#engine/http';
import { EventStore } from '#engine/store';
import { POLLING_STREAM } from '#github/orchestrator';
import { CurrentDefinitions } from '#hooks/orchestrator';
import { evolveLimits, USAGE_LIMIT_TYPES } from '#sessions';
import type { SessionFact, UsageLimits } from '#sessions';
import type { Message } from '#sessions/api';
import { MESSAGES, SESSIONS } from '#sessions/event-store';
import { StrandedMessages } from '#sessions/orchestrator';
import { TASKS } from '#tasks/event-store';
import type { Finding } from '../finding.js';
import { hookFailures, sessionFailures, strandedFinding, unreadMessages } from '../past-trouble.js';
import type { DismissedAt, FailedRun } from '../past-trouble.js';
import { runnerFindings } from '../runner-trouble.js';

const LATEST = { take: 200, order: { position: 'DESC' } } as const;

/** `ofOneHook` keeps one failing hook from crowding out the others. */
const FAILURES_READ = { inAll: 5000, ofOneHook: 100 };

@Injectable()
export class RecentTrouble {
  constructor(
    private readonly store: EventStore,
    private readonly models: ReadModels,
    private readonly stranded: StrandedMessages,
    private readonly definitions: CurrentDefinitions,
  ) {}

  async find(dismissedAt: DismissedAt): Promise<Finding[]> {
    const from = new Date(Date.now() - ATTENTION_MS);
    const [runs, sessions, messages, recoveries, stranded, runners] = await Promise.all([
      this.failedRuns(from),
      this.models.of(SESSIONS).find({ where: { status: 'failed' }, ...LATEST }),
      this.models.of(MESSAGES).find({ where: { role: 'control', read_by: IsNull() }, ...LATEST }),
      this.store.count({ stream: POLLING_STREAM }),
      this.stranded.find((messageId) => dismissedAt('message', messageId) === undefined),
      this.runnerTrouble(from, dismissedAt),
    ]);
    // The failure of an `agent` action's session is listed as that of the action.
    const failed = sessions.flatMap(({ state }) => (state.isCall ? [] : state.session));
    const isRecent = (time = ''): boolean => time >= from.toISOString();
    const isOver = ({ metadata: { githubOutage } }: Message): boolean =>
      typeof githubOutage === 'number' && githubOutage < recoveries;
    return [
      ...runners,
      ...hookFailures(runs, dismissedAt),
      ...sessionFailures(
        failed.filter(({ completedAt }) => isRecent(completedAt)),
        dismissedAt,
      ),
      ...unreadMessages(
        messages
          .map(({ state }) => state)
          .filter((message) => isRecent(message.postedAt) && !isOver(message)),
        dismissedAt,
      ),
      ...stranded.map(strandedFinding),
    ];
  }

  private async runnerTrouble(from: Date, dismissedAt: DismissedAt): Promise<Finding[]> {
    const facts = await this.store.readDecidedSince<SessionFact>(USAGE_LIMIT_TYPES, from);
    const limits = facts.reduce<UsageLimits>(evolveLimits, new Map());
    if (limits.size === 0) return [];
    const [{ config }, rows] = await Promise.all([
      this.definitions.read(),
      this.models.of(SESSIONS).findBy({ status: 'running' }),
    ]);
    const running = rows.map(({ state }) => state);
    return runnerFindings(limits, running, { config, now: Date.now(), dismissedAt });
  }

  /**
   * The failures that no later run has replaced. A guard, a workflow's step and a merge queue's step are left out, since
   * whatever awaited it has dealt with the result.
   */
  private async failedRuns(from: Date): Promise<FailedRun[]> {
    const { database } = this.store;
    const executions = `${database.schema}.executions`;
    const laterRun = `select from ${executions} later
      where later.hook_id = x.hook_id and later.position > x.position and (later.status = any($1) or later.status = 'succeeded')`;
    const rows = await database.rows<{ subject: string | null; state: string }>(
      `with failed as (
         select position, hook_id, subject from ${executions}
         where status = any($1) and triggered_at >= $2 and awaited_by is null
         order by position desc limit ${FAILURES_READ.inAll}
       ), latest as (
         select max(position) as position, hook_id, subject from failed group by hook_id, subject
       ), unresolved as (
         select position, row_number() over (partition by hook_id order by position desc) as age from latest x
         where case when subject is null then not exists (${laterRun} and later.subject is null)
           else not exists (${laterRun} and later.subject = x.subject) end
       )
       select subject, state from ${executions}
       where position = any(array(select position from unresolved where age <= ${FAILURES_READ.ofOneHook}))
       order by position desc`,
      [[...FAILURES, 'skipped'], from.getTime()],
    );
    if (rows.length === 0) return [];
    const tasks = await this.models
      .of(TASKS)
      .findBy({ key: In(rows.flatMap(({ subject }) => subject ?? [])) });
    return rows.map(({ subject, state }) => ({
      execution: JSON.parse(state) as ExecutionState,
      subject: subject ?? undefined,
      task: tasks.find(({ key }) => key === subject)?.state,
    }));
  }
}
