import { Between, In } from 'typeorm';
import { Injectable } from '@nestjs/common';
import { HooklineError, isUnfinished, streamName } from '#contracts';
import { remainingActions } from '#engine';
import type { ExecutionDetail } from '#engine/api';
import { JobControl } from '#engine/commands';
import { EXECUTIONS } from '#engine/event-store';
import { equalAndContaining, ReadModels, uniqueIdAmong, withCommandsOpenTo } from '#engine/http';
import type { Handlers } from '#engine/http';
import { EventStore } from '#engine/store';
import { EXECUTION_ROUTES } from '../api/execution-routes.js';
import { differ } from '../differ.js';
import { HOOKS } from '../event-store/read-models.js';
import { Reruns } from '../reruns.js';
import { CurrentDefinitions } from './current-definitions.js';
import { ExecutionViews } from './execution-views.js';
import { hooksNamed } from './hook-views.js';
import { readTimeline } from './timeline.js';

const [FIRST_TIME, LAST_TIME] = ['1970-01-01', '9999-01-01'];

@Injectable()
export class ExecutionHandlers {
  constructor(
    private readonly store: EventStore,
    private readonly models: ReadModels,
    private readonly views: ExecutionViews,
    private readonly reruns: Reruns,
    private readonly jobs: JobControl,
    private readonly definitions: CurrentDefinitions,
  ) {}

  readonly routes: Handlers<typeof EXECUTION_ROUTES> = {
    'GET /v1/executions': async ({ query }) => {
      await this.models.catchUp();
      const { hook, status, subject, search, since, until } = query;
      const hook_id =
        hook === undefined ? undefined : In((await hooksNamed(this.models, hook)).map(({ key }) => key));
      const { items, next } = await this.models.page(EXECUTIONS, query, {
        hook_id,
        status: status && In(status.replace('skipped', 'skipped,debounced').split(',')),
        subject: equalAndContaining(subject, search),
        triggered_at:
          (since ?? until) === undefined
            ? undefined
            : Between(Date.parse(since ?? FIRST_TIME), Date.parse(until ?? LAST_TIME) - 1),
      });
      return { items: await this.views.of(items), next };
    },

    'GET /v1/hook-names': async () => {
      await this.models.catchUp();
      return { items: (await this.models.distinct(HOOKS, 'name')).sort() };
    },

    'GET /v1/executions/:id': async ({ caller, id }) =>
      withCommandsOpenTo(
        caller,
        await this.detail(id),
        (verb) => EXECUTION_ROUTES[`POST /v1/executions/:id/${verb}`],
      ),

    'GET /v1/executions/:id/timeline': async ({ id }) => readTimeline(this.store, await this.detail(id)),

    'POST /v1/executions/:id/cancel': async ({ caller, id }) => {
      const { executionId } = await this.detail(id);
      await this.jobs.send('cancel', streamName('execution', executionId), caller.user);
      return this.detail(executionId);
    },

    'POST /v1/executions/:id/retry': async ({ caller, id, body: { latest } }) => {
      const { executionId } = await this.detail(id);
      const resume = (): Promise<void> =>
        this.jobs.send('retry', streamName('execution', executionId), caller.user, latest);
      await this.reruns.retry(executionId, resume, latest);
      return this.detail(executionId);
    },
  };

  private async detail(id: string): Promise<ExecutionDetail> {
    const key = uniqueIdAmong(id, 'execution', await this.store.idsStartingWith('execution', id)) ?? id;
    await this.models.catchUp();
    const [row] = await this.models.of(EXECUTIONS).findBy({ key });
    const [execution] = row ? await this.views.of([row]) : [];
    if (!row || !execution)
      throw new HooklineError(
        'not-found',
        `there is no execution ${id}; "hookline executions list" shows them${await this.store.pruned.hint()}`,
      );
    if (isUnfinished(execution.status)) return { ...execution, allowed: ['cancel'] };
    if (!(await this.reruns.wouldRetry(key))) return { ...execution, allowed: [] };
    const hook = (await this.definitions.read()).hooks.get(execution.hookId);
    const latest = hook && remainingActions(row.state, hook.actions);
    const own = row.state.steps.slice(row.state.current).map(({ action }) => action);
    return { ...execution, allowed: ['retry'], hookHasChanged: latest && differ(own, latest) };
  }
}
