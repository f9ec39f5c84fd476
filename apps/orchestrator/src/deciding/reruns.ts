import { Injectable } from '@nestjs/common';
import { HooklineError, isInStream, streamName, streamOfTask, taskNamedIn, triggerOf } from '#contracts';
import type { Fact, Hook, HooklineEvent } from '#contracts';
import { canRetry, foldExecution, foldWorkflow } from '#lifecycle';
import type { Board, ExecutionFact, ExecutionState, WorkflowFact } from '#lifecycle';
import { EventStore } from '#store';
import { Boards } from './boards.js';
import { CurrentDefinitions } from './current-definitions.js';
import { retryRefusal, runRefusal } from './rerun-refusal.js';
import { JobControl } from './job-control.js';

/** Keeps a hook from being run again for a transition, a stage or an approval that no longer stands. */
@Injectable()
export class Reruns {
  constructor(
    private readonly store: EventStore,
    private readonly boards: Boards,
    private readonly definitions: CurrentDefinitions,
    private readonly jobs: JobControl,
  ) {}

  /** Calls `resume`, which has the dispatcher retry the execution, unless the rules refuse that. */
  async retry(executionId: string, resume: () => Promise<void>, latest = false): Promise<void> {
    const execution = await this.retryable(executionId);
    // The dispatcher refuses such a retry, and gives the status as its reason.
    if (!execution) return resume();

    let refusal = await this.refusalToRetry(execution, latest);
    if (refusal === undefined) {
      await resume();
      // A workflow that was cancelled between the check and the retry found nothing to stop.
      refusal = await this.refusalToRetry(execution, latest);
      if (refusal === undefined) return;
      await this.jobs.stop(streamName('execution', executionId));
    }
    throw new HooklineError('transition-refused', `cannot retry execution ${executionId}: ${refusal}`);
  }

  async wouldRetry(executionId: string): Promise<boolean> {
    const execution = await this.retryable(executionId);
    return execution !== undefined && (await this.refusalToRetry(execution, false)) === undefined;
  }

  /** Why a hook must not be run by hand or in a replay. A trigger with no time is happening now. */
  async refusalToRun(
    { actions, timing }: Hook,
    trigger: Fact & { time?: string },
  ): Promise<string | undefined> {
    return runRefusal({
      trigger: { ...trigger, time: trigger.time ?? new Date().toISOString() },
      actions,
      isGuard: timing === 'before',
      board: await this.boardOf(trigger),
    });
  }

  /** The execution, if it has ended in a way that a retry can take up. */
  private async retryable(executionId: string): Promise<ExecutionState | undefined> {
    const execution = foldExecution(
      await this.store.readStreams<ExecutionFact>(streamName('execution', executionId)),
    );
    return execution && canRetry(execution) ? execution : undefined;
  }

  private async refusalToRetry(execution: ExecutionState, latest: boolean): Promise<string | undefined> {
    const { eventId, hookId, awaitedBy: stream = '' } = execution.trigger;
    const event = (await this.store.byIds([eventId])).get(eventId) as HooklineEvent;
    const trigger = triggerOf(event);
    const hook = latest ? (await this.definitions.read()).hooks.get(hookId) : undefined;
    const actions = (hook?.actions ?? execution.steps.map(({ action }) => action)).slice(execution.current);
    const workflow = isInStream({ stream }, 'workflow')
      ? foldWorkflow(await this.store.readStreams<WorkflowFact>(stream))
      : undefined;
    return retryRefusal({ event, trigger, actions, workflow, board: await this.boardOf(trigger) });
  }

  private async boardOf({ data }: Fact): Promise<Board | undefined> {
    const task = taskNamedIn(data);
    const stream =
      task === undefined
        ? typeof data.chainId === 'string' && streamName('chain', data.chainId)
        : streamOfTask(task);
    return stream ? (await this.boards.read(stream)).board : undefined;
  }
}
