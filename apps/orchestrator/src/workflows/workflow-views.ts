import { Injectable } from '@nestjs/common';
import { streamName } from '#contracts';
import type { WorkflowDetail, WorkflowWait } from '#contracts';
import { currentStage, isOver, stageData, standingOf, summariseWorkflow } from '#lifecycle';
import type { Scene } from '#lifecycle';
import { Renderer, TemplateError } from '#templates';
import { Supervisor } from '../deciding/supervisor.js';
import { Workflows } from './workflows.js';

@Injectable()
export class WorkflowViews {
  constructor(
    private readonly workflows: Workflows,
    private readonly supervisor: Supervisor,
  ) {}

  async of(id: string): Promise<WorkflowDetail> {
    const scene = await this.workflows.scene(id);
    const { state } = scene;
    const stages = state.definition.stages.map(({ name, type, role, gate }, index) => {
      const { enteredAt, exitedAt, approval } = state.visits[index] ?? {};
      const status = exitedAt !== undefined ? 'done' : index === state.stageIndex ? 'current' : 'pending';
      return { name, type, role, gate, status, enteredAt, exitedAt, approval } as const;
    });
    if (isOver(state)) return { ...summariseWorkflow(state), stages };
    return {
      ...summariseWorkflow(state),
      stages,
      waiting: await this.waitOf(scene),
      instructions: instructionsOf(scene),
    };
  }

  private async waitOf(scene: Scene): Promise<WorkflowWait> {
    const { id, status } = scene.state;
    if (status === 'paused') {
      return {
        for: 'resume',
        reason: `it is paused; "hookline workflow resume ${id}" lets it move`,
        needsPerson: true,
      };
    }
    const standing = standingOf(scene);
    if ('due' in standing) return { for: 'hooks', reason: 'it is about to move on', needsPerson: false };

    const { stall: _, remedy: __, isOverride: ___, ...wait } = standing.waiting;
    const { executionId, sessionId } = wait;
    // Only the dispatcher knows why work has not started.
    const job =
      wait.for === 'hooks'
        ? streamName('execution', executionId ?? '')
        : scene.session?.status === 'waiting' && streamName('session', sessionId ?? '');
    const obstacle = job && (await this.supervisor.explain([job]))[job];
    return obstacle ? { ...wait, reason: `${wait.reason} (waiting: ${obstacle})` } : wait;
  }
}

/** A stage that has a prompt and no role is worked by hand, so its reader is whoever asks. */
function instructionsOf(scene: Scene): string | undefined {
  const { initPrompt, hooks } = currentStage(scene.state);
  if (initPrompt === undefined || hooks.agent) return undefined;
  try {
    return new Renderer(stageData(scene)).text(initPrompt).trim();
  } catch (error) {
    if (error instanceof TemplateError) return initPrompt.trim();
    throw error;
  }
}
