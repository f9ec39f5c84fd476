import { Injectable } from '@nestjs/common';
import { asRunRequest, isPublished, isUnfinished, streamName, triggerOf } from '#contracts';
import type { HooklineEvent } from '#contracts';
import { rateLimitDelay } from '#engine';
import type { EventProgress, Execution } from '#engine/api';
import { JobControl } from '#engine/commands';
import { EXECUTIONS } from '#engine/event-store';
import type { ExecutionRow } from '#engine/event-store';
import { ReadModels } from '#engine/http';
import { EventStore } from '#engine/store';
import { variablesOf } from '#templates';

@Injectable()
export class ExecutionViews {
  constructor(
    private readonly store: EventStore,
    private readonly jobs: JobControl,
    private readonly models: ReadModels,
  ) {}

  async progressOf(event: HooklineEvent): Promise<EventProgress> {
    // The checkpoint is committed with the executions, so it is read first.
    if (isPublished(event.type) && (await this.store.checkpoint('dispatcher')) < event.position) {
      return { dispatched: false, waiting: await this.jobs.absence(), items: [] };
    }
    await this.models.catchUp();
    const rows = await this.models
      .of(EXECUTIONS)
      .find({ where: { event_id: event.id }, order: { position: 'ASC' } });
    return { dispatched: true, items: await this.of(rows) };
  }

  async of(rows: ExecutionRow[]): Promise<Execution[]> {
    const unfinished = rows.filter(
      ({ state }) => isUnfinished(state.status) && state.hold?.state !== 'running',
    );
    const [events, reasons] = await Promise.all([
      this.store.byIds(rows.map(({ event_id }) => event_id)),
      this.jobs.waitReasons(unfinished.map(({ key }) => streamName('execution', key))),
    ]);

    // An execution with no event was pruned between the two reads.
    const stored = rows.filter(({ event_id }) => events.has(event_id));
    return stored.map(({ key, event_id, state }) => {
      const { trigger, status, triggeredAt, completedAt, error, steps, supersededBy } = state;
      const event = events.get(event_id) as HooklineEvent;
      const reason = reasons[streamName('execution', key)];
      return {
        ...trigger,
        awaitedBy: undefined,
        subject: event.subject,
        correlationId: event.correlationid,
        chainDepth: event.chaindepth,
        status,
        waiting: reason?.text,
        waitingCode: reason?.code,
        triggeredAt,
        completedAt,
        duration: completedAt === undefined ? undefined : Date.parse(completedAt) - Date.parse(triggeredAt),
        error,
        supersededBy,
        rateLimitDelay: rateLimitDelay(state),
        replayOf: asRunRequest(event)?.data.replayOf,
        isGuard: asRunRequest(event)?.data.guarding && true,
        actions: steps.map(
          ({
            action: { type, id },
            earlierAttempts: _,
            failures: __,
            lostWorkers: ___,
            postponements = 0,
            ...run
          }) => ({
            type,
            id,
            ...run,
            attempts: run.attempts - postponements,
          }),
        ),
        contextSnapshot: variablesOf({ ...triggerOf(event) }),
      };
    });
  }
}
