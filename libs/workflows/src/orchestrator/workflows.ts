import { Injectable } from '@nestjs/common';
import { HooklineError, streamName, suggestion } from '#contracts';
import type { HooklineEvent, WorkflowTemplate } from '#contracts';
import type { ExecutionState } from '#engine';
import type { Receipt } from '#engine/api';
import { CommandRunner, JobControl, requestedExecutions } from '#engine/commands';
import type { Decided } from '#engine/commands';
import type { Caller } from '#engine/http';
import { EventStore } from '#engine/store';
import { readTemplate, Reruns, SourceFile } from '#hooks';
import { CurrentDefinitions } from '#hooks/orchestrator';
import { SessionStreams } from '#sessions/orchestrator';
import { Boards, ChainWorkflows } from '#tasks/orchestrator';
import { draftChainOf, PLAN_TEMPLATE, requestOf } from '../plan.js';
import { chainsNamedByGates } from '../workflow-context.js';
import type { WorkflowContext } from '../workflow-context.js';
import { WORKFLOW } from '../workflow-decider.js';
import type { NewWorkflow, WorkflowCommand } from '../workflow-decisions.js';
import { foldWorkflow } from '../workflow.js';
import type { WorkflowFact, WorkflowState } from '../workflow.js';

@Injectable()
export class Workflows implements ChainWorkflows {
  constructor(
    private readonly store: EventStore,
    private readonly runner: CommandRunner,
    private readonly definitions: CurrentDefinitions,
    private readonly boards: Boards,
    private readonly sessions: SessionStreams,
    private readonly reruns: Reruns,
    private readonly jobs: JobControl,
  ) {}

  async find(id: string): Promise<WorkflowState | undefined> {
    return foldWorkflow(await this.store.readStreams<WorkflowFact>(streamName('workflow', id)));
  }

  async require(id: string): Promise<WorkflowState> {
    return requireWorkflow(id, await this.find(id));
  }

  async draftChain(id: string): Promise<string | undefined> {
    const state = await this.find(id);
    return state && draftChainOf(state);
  }

  async requestOf(id: string): Promise<string | undefined> {
    const state = await this.find(id);
    return state && requestOf(state);
  }

  async context(id: string): Promise<WorkflowContext> {
    return this.contextOf(await this.require(id));
  }

  async start(caller: Caller, request: NewWorkflow): Promise<Decided<WorkflowFact>> {
    for (let number = (await this.store.countDecided('workflow:started')) + 1; ; number++) {
      const id = request.id ?? `WF-${number}`;
      const { events, receipts } = await this.runner.run(WORKFLOW, caller, {
        stream: streamName('workflow', id),
        gather: async (state) => {
          if (state) return undefined;
          const template = await this.template(request.template);
          return {
            do: 'start',
            template,
            request: { ...request, id },
            boards: await this.boards.chains(chainsNamedByGates(template)),
          };
        },
      });
      if (events.length > 0) return { events, receipts };
      if (request.id !== undefined)
        throw new HooklineError('already-exists', `workflow ${id} already exists`);
    }
  }

  async command(caller: Caller, id: string, command: WorkflowCommand): Promise<Receipt[]> {
    const { receipts, answer: resumed } = await this.run(caller, id, { do: 'steer', command });
    if (!resumed) return receipts;

    const { executionId, eventId } = resumed.trigger;
    await this.reruns.retry(executionId, () =>
      this.jobs.send('retry', streamName('execution', executionId), caller.user),
    );
    const { type, position } = (await this.store.byIds([eventId])).get(eventId) as HooklineEvent;
    return [{ id: eventId, type, position, duplicate: true }];
  }

  async attach(caller: Caller, id: string, chainId: string): Promise<void> {
    await this.run({ ...caller, commandId: undefined }, id, { do: 'attach', chainId });
  }

  /** Safe to call repeatedly. */
  async proceed(caller: Caller, id: string): Promise<void> {
    if (await this.find(id)) await this.run(caller, id, { do: 'proceed' });
  }

  private run(
    caller: Caller,
    id: string,
    intent: { do: 'steer'; command: WorkflowCommand } | { do: 'attach'; chainId: string } | { do: 'proceed' },
  ): Promise<Decided<WorkflowFact, ExecutionState>> {
    return this.runner.run(WORKFLOW, caller, {
      stream: streamName('workflow', id),
      gather: async (state) => ({ ...intent, context: await this.contextOf(requireWorkflow(id, state)) }),
    });
  }

  private async contextOf(state: WorkflowState): Promise<WorkflowContext> {
    const { id } = state;
    const own = await this.boards.chains([
      ...state.chains.map((chain) => chain.id),
      ...chainsNamedByGates(state.definition),
    ]);
    const dependencies = [...own.values()]
      .flatMap(({ chain }) => chain?.dependsOn ?? [])
      .filter((other) => !own.has(other));
    const [execution] = await requestedExecutions(
      this.store,
      streamName('workflow', id),
      state.run ? [state.run] : [],
    );
    return {
      state,
      boards: new Map([...own, ...(await this.boards.chains(dependencies))]),
      execution,
      session: state.run?.phase === 'agent' ? await this.sessions.spawnedBy(execution) : undefined,
      // Agents are read after the execution, so an ended execution is never seen without the agents that it spawned.
      agents: await this.sessions.agentsOf(id),
    };
  }

  private async template(name: string): Promise<WorkflowTemplate> {
    const definitions = await this.definitions.read();
    const { templates, brokenFileAdvice } = definitions;
    const template =
      templates.get(name) ??
      (name === PLAN_TEMPLATE.name && readTemplate(SourceFile.of('built in', PLAN_TEMPLATE), definitions));
    if (template) return template;
    const advice = suggestion(name, [...templates.keys()]) || '; write one in .hookline/workflows/';
    throw new HooklineError(
      'not-found',
      `there is no workflow template "${name}"${advice}${brokenFileAdvice}`,
    );
  }
}

function requireWorkflow(id: string, state: WorkflowState | undefined): WorkflowState {
  if (state) return state;
  throw new HooklineError('not-found', `there is no workflow ${id}; "hookline workflow list" shows them`);
}
