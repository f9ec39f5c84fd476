import { Injectable } from '@nestjs/common';
import { HooklineError, streamName, suggestion } from '#contracts';
import type { HooklineEvent, WorkflowTemplate } from '#contracts';
import { EventStore } from '#engine/store';
import type { Receipt } from '../../../engine/src/api/views.js';
import { Decisions } from '../../../engine/src/commands/decisions.js';
import type { Decided } from '../../../engine/src/commands/decisions.js';
import { JobControl } from '../../../engine/src/commands/job-control.js';
import { Streams } from '../../../engine/src/commands/streams.js';
import type { Caller } from '../../../engine/src/http/caller.js';
import { CurrentDefinitions } from '../../../hooks/src/orchestrator/current-definitions.js';
import { Reruns } from '../../../hooks/src/orchestrator/reruns.js';
import { namedChains } from '../workflow-context.js';
import type { WorkflowContext } from '../workflow-context.js';
import { attachChain, commandWorkflow, proceed, startWorkflow } from '../workflow-decisions.js';
import type { NewWorkflow, WorkflowCommand } from '../workflow-decisions.js';
import { foldWorkflow } from '../workflow.js';
import type { WorkflowFact, WorkflowState } from '../workflow.js';

/** Reads what a workflow waits for, and commits what its rules make of that. */
@Injectable()
export class Workflows {
  constructor(
    private readonly store: EventStore,
    private readonly decisions: Decisions,
    private readonly definitions: CurrentDefinitions,
    private readonly streams: Streams,
    private readonly reruns: Reruns,
    private readonly jobs: JobControl,
  ) {}

  async find(id: string): Promise<WorkflowState | undefined> {
    return foldWorkflow(await this.store.readStreams<WorkflowFact>(streamName('workflow', id)));
  }

  async context(id: string): Promise<WorkflowContext> {
    return this.contextOf(id, await this.find(id));
  }

  /** With no id given, workflows are numbered: WF-1, WF-2 and so on. */
  async start(caller: Caller, request: NewWorkflow): Promise<Decided<WorkflowFact>> {
    for (let number = (await this.store.countDecided('workflow:started')) + 1; ; number++) {
      const id = request.id ?? `WF-${number}`;
      const decided = await this.decisions.make<WorkflowFact>(caller, {
        stream: () => streamName('workflow', id),
        decide: async (history, now) => {
          if (history.length > 0) return [];
          const template = await this.template(request.template);
          return startWorkflow(
            template,
            { ...request, id },
            await this.streams.chains(namedChains(template)),
            now,
          );
        },
      });
      if (decided.events.length > 0) return decided;
      if (request.id !== undefined)
        throw new HooklineError('already-exists', `workflow ${id} already exists`);
    }
  }

  async command(caller: Caller, id: string, command: WorkflowCommand): Promise<Receipt[]> {
    let resumed: WorkflowContext['execution'];
    const { receipts } = await this.decide(caller, id, (context, now) => {
      const answer = commandWorkflow(context, command, now);
      resumed = answer === 'resume' ? context.execution : undefined;
      return answer === 'resume' ? [] : answer;
    });
    if (!resumed) return receipts;

    const { executionId, eventId } = resumed.trigger;
    await this.reruns.retry(executionId, () =>
      this.jobs.send('retry', streamName('execution', executionId), caller.user),
    );
    const { type, position } = (await this.store.byIds([eventId])).get(eventId) as HooklineEvent;
    return [{ id: eventId, type, position, duplicate: true }];
  }

  async attach(caller: Caller, id: string, chainId: string): Promise<void> {
    await this.decide({ ...caller, commandId: undefined }, id, (context) => attachChain(context, chainId));
  }

  /** Moves a workflow as far as it can go. It is safe to call repeatedly. */
  async proceed(caller: Caller, id: string): Promise<void> {
    if (await this.find(id)) await this.decide(caller, id, proceed);
  }

  private decide(
    caller: Caller,
    id: string,
    rule: (context: WorkflowContext, now: string) => WorkflowFact[],
  ): Promise<Decided<WorkflowFact>> {
    return this.decisions.make<WorkflowFact>(caller, {
      stream: () => streamName('workflow', id),
      decide: async (history, now) => rule(await this.contextOf(id, foldWorkflow(history)), now),
    });
  }

  private async contextOf(id: string, state: WorkflowState | undefined): Promise<WorkflowContext> {
    if (!state)
      throw new HooklineError('not-found', `there is no workflow ${id}; "hookline workflow list" shows them`);
    const own = await this.streams.chains([
      ...state.chains.map((chain) => chain.id),
      ...namedChains(state.definition),
    ]);
    const dependencies = [...own.values()]
      .flatMap(({ chain }) => chain?.dependsOn ?? [])
      .filter((other) => !own.has(other));
    const [execution] = await this.streams.requested(
      streamName('workflow', id),
      state.run ? [state.run] : [],
    );
    return {
      state,
      boards: new Map([...own, ...(await this.streams.chains(dependencies))]),
      execution,
      session: state.run?.phase === 'agent' ? await this.streams.spawnedBy(execution) : undefined,
      // They are read after the execution, so one that is seen to have ended is never seen without the agents that it spawned.
      agents: await this.streams.agentsOf(id),
    };
  }

  private async template(name: string): Promise<WorkflowTemplate> {
    const { templates, brokenFileAdvice } = await this.definitions.read();
    const template = templates.get(name);
    if (template) return template;
    const advice = suggestion(name, [...templates.keys()]) || '; write one in .hookline/workflows/';
    throw new HooklineError(
      'not-found',
      `there is no workflow template "${name}"${advice}${brokenFileAdvice}`,
    );
  }
}
