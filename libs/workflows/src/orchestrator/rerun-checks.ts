import { Injectable } from '@nestjs/common';
import { HooklineError, inlineHooks, isInStream, streamName, triggerOf } from '#contracts';
import type { Fact, Hook, HooklineEvent } from '#contracts';
import { canRetry, foldExecution } from '#engine';
import type { ExecutionFact, ExecutionState } from '#engine';
import { EventStore } from '#engine/store';
import type { Reruns, RunTrigger } from '#hooks';
import { CurrentDefinitions } from '#hooks/orchestrator';
import { executionOwner } from '#sessions';
import { boardNamedIn, isMerge } from '#tasks';
import { Boards } from '#tasks/orchestrator';
import { retryRefusal, runRefusal } from '../rerun-refusal.js';
import type { Rerun } from '../rerun-refusal.js';
import { foldWorkflow } from '../workflow.js';
import type { WorkflowFact } from '../workflow.js';

/** Keeps a hook from being run again for a transition, a stage or an approval that no longer stands. */
@Injectable()
export class RerunChecks implements Reruns {
  constructor(
    private readonly store: EventStore,
    private readonly boards: Boards,
    private readonly definitions: CurrentDefinitions,
  ) {}

  async retry(executionId: string, resume: () => Promise<void>, latest = false): Promise<void> {
    const execution = await this.retryable(executionId);
    // The dispatcher refuses a retry of any other, and stops one whose work is cancelled after this check.
    const refusal = execution && (await this.refusalToRetry(execution, latest));
    if (refusal === undefined) return resume();
    throw new HooklineError('transition-refused', `cannot retry execution ${executionId}: ${refusal}`);
  }

  async wouldRetry(executionId: string): Promise<boolean> {
    const execution = await this.retryable(executionId);
    return execution !== undefined && (await this.refusalToRetry(execution, false)) === undefined;
  }

  async refusalToRun(
    { actions, timing }: Hook,
    trigger: RunTrigger,
    past?: HooklineEvent,
  ): Promise<string | undefined> {
    if (!actions.some(isMerge)) return undefined;
    const owner = past && executionOwner(past, actions, false);
    return runRefusal({
      trigger,
      actions,
      isGuard: timing === 'before',
      owner,
      ...(await this.currentStateOf(trigger, past)),
    });
  }

  private async retryable(executionId: string): Promise<ExecutionState | undefined> {
    const execution = foldExecution(
      await this.store.readStreams<ExecutionFact>(streamName('execution', executionId)),
    );
    return execution && canRetry(execution) ? execution : undefined;
  }

  private async refusalToRetry(execution: ExecutionState, latest: boolean): Promise<string | undefined> {
    const { eventId, hookId } = execution.trigger;
    const event = (await this.store.byIds([eventId])).get(eventId) as HooklineEvent;
    const trigger = triggerOf(event);
    const hook = latest ? (await this.definitions.read()).hooks.get(hookId) : undefined;
    const actions = (hook?.actions ?? execution.steps.map(({ action }) => action)).slice(execution.current);
    const owner = executionOwner(
      event,
      actions,
      inlineHooks(event).some(({ id }) => id === hookId),
    );
    return retryRefusal({ event, trigger, actions, owner, ...(await this.currentStateOf(trigger, event)) });
  }

  private async currentStateOf(
    trigger: Fact,
    { stream = '' }: { stream?: string } = {},
  ): Promise<Pick<Rerun, 'board' | 'workflow'>> {
    const named = boardNamedIn(trigger);
    return {
      board: named === undefined ? undefined : (await this.boards.read(named)).board,
      workflow: isInStream({ stream }, 'workflow')
        ? foldWorkflow(await this.store.readStreams<WorkflowFact>(stream))
        : undefined,
    };
  }
}
