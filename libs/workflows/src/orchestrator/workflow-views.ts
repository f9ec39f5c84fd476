import { Injectable } from '@nestjs/common';
import { commandFor, streamName } from '#contracts';
import type { Remedy } from '#contracts';
import { JobControl, requestedExecutions } from '#engine/commands';
import { EventStore } from '#engine/store';
import { SessionStreams } from '#sessions/orchestrator';
import { Renderer, TemplateError } from '#templates';
import type { WorkflowDetail, WorkflowWait } from '../api/views.js';
import { nextStepOf } from '../next-step.js';
import { sendBackChoices } from '../send-back.js';
import { stageData } from '../workflow-context.js';
import type { WorkflowContext } from '../workflow-context.js';
import { allowedForWorkflow } from '../workflow-decisions.js';
import { currentStage, hasWorkflowEnded, summariseWorkflow } from '../workflow.js';
import { Workflows } from './workflows.js';

@Injectable()
export class WorkflowViews {
  constructor(
    private readonly store: EventStore,
    private readonly workflows: Workflows,
    private readonly jobs: JobControl,
    private readonly sessions: SessionStreams,
  ) {}

  async of(id: string): Promise<WorkflowDetail> {
    const context = await this.workflows.context(id);
    const { state } = context;
    const stages = state.definition.stages.map(({ name, type, role, gate }, index) => {
      const { enteredAt, exitedAt, approval } = state.visits[index] ?? {};
      const status = exitedAt !== undefined ? 'done' : index === state.stageIndex ? 'current' : 'pending';
      return { name, type, role, gate, status, enteredAt, exitedAt, approval } as const;
    });
    const allowed = allowedForWorkflow(context, new Date().toISOString());
    const detail = {
      ...summariseWorkflow(state),
      stages,
      version: state.version ?? 0,
      allowed,
      sendBackTo: allowed.includes('reject') ? sendBackChoices(state) : [],
      lastSessionId: await this.lastSessionId(context),
    };
    if (hasWorkflowEnded(state)) return detail;
    return { ...detail, waiting: await this.waitOf(context), instructions: instructionsOf(context) };
  }

  private async lastSessionId({ state, session }: WorkflowContext): Promise<string | undefined> {
    if (state.run?.phase === 'agent') return session?.sessionId;
    const runs = state.agentRun ? [state.agentRun] : [];
    const [execution] = await requestedExecutions(this.store, streamName('workflow', state.id), runs);
    return (await this.sessions.spawnedBy(execution))?.sessionId;
  }

  private async waitOf(context: WorkflowContext): Promise<WorkflowWait> {
    const { id, status } = context.state;
    if (status === 'paused') {
      const remedy: Remedy = { kind: 'move-workflow', verb: 'resume', id };
      const command = commandFor(remedy);
      return {
        for: 'resume',
        reason: `it is paused; "${command}" lets it move`,
        needsPerson: true,
        remedy,
        command,
      };
    }
    const nextStep = nextStepOf(context);
    if ('due' in nextStep) return { for: 'hooks', reason: 'it is about to move on', needsPerson: false };

    const { stall: _, onAdvance: __, isOverride: ___, ...shown } = nextStep.waiting;
    const wait = { ...shown, command: shown.remedy && commandFor(shown.remedy) };
    const { executionId, sessionId } = wait;
    // Only the dispatcher knows why work has not started.
    const job =
      wait.for === 'hooks'
        ? streamName('execution', executionId ?? '')
        : sessionId !== undefined && isQueued(context, sessionId) && streamName('session', sessionId);
    const obstacle = job && (await this.jobs.explain([job]))[job];
    return obstacle ? { ...wait, reason: `${wait.reason} (waiting: ${obstacle})` } : wait;
  }
}

function isQueued({ agents = [] }: WorkflowContext, sessionId: string): boolean {
  return agents.some(({ session }) => session.sessionId === sessionId && session.status === 'waiting');
}

/** The prompt of a stage that has no role. Such a stage is worked by hand, so the prompt is shown to the caller. */
function instructionsOf(context: WorkflowContext): string | undefined {
  const { initPrompt, hooks } = currentStage(context.state);
  if (initPrompt === undefined || hooks.agent) return undefined;
  try {
    return new Renderer(stageData(context)).text(initPrompt).trim();
  } catch (error) {
    if (error instanceof TemplateError) return initPrompt.trim();
    throw error;
  }
}
