import type { ActionDefinition } from '#actions';
import { DEFINITIONS_STREAM, inlineHooks, isRunRequest } from '#contracts';
import type { DefinitionFact, DispatcherAnswer, DispatcherRequest, Draft, HooklineEvent } from '#contracts';
import { isExecutionStart } from '#engine';
import type { ExecutionChange, ExecutionFact } from '#engine';
import type { Dispatch, JobKind } from '#engine/dispatch';
import type { EventStore } from '#engine/store';
import type { Definitions } from '../definitions.js';
import { CausedExecutionsCache } from './caused-executions.js';
import { ExecutionJob } from './execution-job.js';
import { startsFor } from './starts.js';

export interface ExecutionsOptions {
  store: EventStore;
  /** As of the event that the dispatcher has reached. */
  definitions: Definitions;
  actions: ActionDefinition[];
  metrics: { started(delaySeconds: number): void; ended(status: string): void };
}

/** A new configuration may supply the runner or handler that a job was waiting for, and a pause holds some jobs. */
const CONCERNS_EVERY_JOB = ['hook:configured', 'hook:work-paused', 'hook:work-resumed'];

export class Executions implements JobKind<ExecutionJob> {
  readonly definitions: Definitions;
  readonly actions: ReadonlyMap<string, ActionDefinition>;
  readonly services: ReadonlyMap<string, string>;
  private readonly caused: CausedExecutionsCache;

  constructor(
    private readonly dispatch: Dispatch,
    private readonly options: ExecutionsOptions,
  ) {
    this.definitions = options.definitions;
    this.actions = new Map(options.actions.map((action) => [action.type, action]));
    this.services = new Map(
      options.actions.flatMap(({ type, otherQueue = type, service }) => [
        [type, service],
        [otherQueue, service],
      ]),
    );
    this.caused = new CausedExecutionsCache(options.store);
  }

  async restore(records: HooklineEvent[]): Promise<ExecutionJob[]> {
    const starts = (records as HooklineEvent<ExecutionFact>[]).filter(isExecutionStart);
    const triggers = await this.options.store.byIds(starts.map(({ data }) => data.eventId));
    return starts.flatMap((start) => {
      // The trigger is missing if the execution was pruned between the two reads.
      const trigger = triggers.get(start.data.eventId);
      return trigger ? new ExecutionJob(this, start, trigger) : [];
    });
  }

  async prepare(events: HooklineEvent[]): Promise<string[]> {
    const mayDefineHooks = events.some(({ stream }) => stream === DEFINITIONS_STREAM);
    await this.caused.load(mayDefineHooks ? events : events.filter((event) => this.mayStartRuns(event)));
    return [];
  }

  handle(event: HooklineEvent): void {
    const { dispatch, definitions } = this;
    if (event.stream === DEFINITIONS_STREAM) definitions.apply(event as HooklineEvent<DefinitionFact>);
    if (CONCERNS_EVERY_JOB.includes(event.type))
      for (const job of dispatch.jobs.values()) dispatch.reconsider(job);
    const caused = this.caused.take(event);
    for (const start of caused ? startsFor(event, definitions, caused) : [])
      dispatch.start(new ExecutionJob(this, start, event), start, event);
  }

  private mayStartRuns(event: HooklineEvent): boolean {
    const { type, stream } = event;
    return (
      isRunRequest(event) ||
      inlineHooks(event).length > 0 ||
      this.definitions.index.triggeredBy(type, stream).length > 0
    );
  }

  retry({ job: stream, user, latest }: DispatcherRequest<'retry'>): DispatcherAnswer<'retry'> {
    const job = this.dispatch.jobs.get(stream);
    if (!(job instanceof ExecutionJob)) return { refusal: 'it is not an execution' };
    const fact = job.retried(latest);
    if ('refusal' in fact) return fact;
    this.dispatch.record(job, fact, { user });
    return {};
  }

  recorded({ event }: ExecutionJob, { type, data }: Draft<ExecutionChange>): void {
    if (type === '@action:claimed' && data.action === 0 && data.attempt === 1)
      this.options.metrics.started((Date.now() - Date.parse(event.time)) / 1000);
  }

  ended({ status }: ExecutionJob): void {
    this.options.metrics.ended(status);
  }
}
