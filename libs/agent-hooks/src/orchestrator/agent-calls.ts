import { Injectable } from '@nestjs/common';
import type { BeforeApplicationShutdown } from '@nestjs/common';
import { causedByEvent, DEFAULT_AGENT_HOOKS, HooklineError, streamName } from '#contracts';
import type { AgentFact, Config, HooklineEvent } from '#contracts';
import { Bus } from '#engine/bus';
import { CommandRunner, JobControl, requestedExecutions } from '#engine/commands';
import { asHookline, longPoll } from '#engine/http';
import { EventStore, requestedExecutionId } from '#engine/store';
import { AGENT_CALL, outcomeIn } from '../agent-call.js';
import type { AgentCallFact, AgentGuardRequest } from '../agent-call.js';

type StoredRequest = HooklineEvent<AgentGuardRequest>;

/** For how many polls in a row, of two seconds each, the dispatcher or a guard's worker may be missing. */
const PATIENCE_POLLS = 5;

@Injectable()
export class AgentCalls implements BeforeApplicationShutdown {
  private isStopping = false;

  constructor(
    private readonly store: EventStore,
    private readonly bus: Bus,
    private readonly runner: CommandRunner,
    private readonly jobs: JobControl,
  ) {}

  /** Safe to call at any time, and repeatedly. */
  async settle(stream: string, requestId: string, { agentHooks }: Config): Promise<void> {
    const request = (await this.store.byIds([requestId])).get(requestId) as unknown as StoredRequest;
    const { number, hooks } = request.data;
    const { stopRetries } = agentHooks ?? DEFAULT_AGENT_HOOKS;
    const executions = await requestedExecutions(
      this.store,
      stream,
      hooks.map(({ id }) => ({ number, hookId: id })),
    );
    await this.runner.run(AGENT_CALL, asHookline(causedByEvent(request), request.user), {
      stream,
      gather: () => ({ do: 'settle', request, executions, stopRetries }),
    });
  }

  async waitFor(request: StoredRequest, hasHungUp?: () => boolean): Promise<HooklineEvent<AgentFact>> {
    const look = async (): Promise<HooklineEvent<AgentFact> | undefined> =>
      outcomeIn(
        await this.store.readStreamAfter<AgentCallFact>(request.stream ?? '', request.data.number),
        request,
      ) as HooklineEvent<AgentFact> | undefined;

    for (let polls = 0; !this.isStopping && !hasHungUp?.();) {
      const outcome = await longPoll(this.bus, 'committed', look, hasHungUp);
      if (outcome) return outcome;
      const missing = await this.missingService(request);
      polls = missing === undefined ? 0 : polls + 1;
      if (polls === PATIENCE_POLLS)
        throw new HooklineError('unavailable', `its guards cannot run: ${missing}`);
    }
    throw new HooklineError('unavailable', 'the server is stopping');
  }

  beforeApplicationShutdown(): void {
    this.isStopping = true;
  }

  private async missingService({ stream = '', data }: StoredRequest): Promise<string | undefined> {
    const reasons = await this.jobs.waitReasons(
      data.hooks.map(({ id }) => streamName('execution', requestedExecutionId(stream, data.number, id))),
    );
    return Object.values(reasons).find((each) => each?.code === 'no-worker' || each?.code === 'no-dispatcher')
      ?.text;
  }
}
