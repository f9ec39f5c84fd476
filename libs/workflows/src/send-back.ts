import type { Stage } from '#contracts';
import type { WorkflowDetail } from './api/views.js';
import type { WorkflowState } from './workflow.js';

type SendBackChoice = WorkflowDetail['sendBackTo'][number];

/**
 * The stages that a workflow can be sent back to: the earlier ones, and the current one if an agent would redo it. The
 * default is the latest that an agent reworks, else the latest that waits for a person, else the one before.
 */
export function sendBackChoices({ definition, stageIndex }: WorkflowState): SendBackChoice[] {
  const choices = definition.stages
    .slice(0, stageIndex + 1)
    .map((stage) => ({ stage: stage.name, reworkedBy: reworkerOf(stage) }))
    .filter(({ reworkedBy }, index) => index < stageIndex || reworkedBy === 'agent');
  const best =
    choices.findLast(({ reworkedBy }) => reworkedBy === 'agent') ??
    choices.findLast(({ reworkedBy }) => reworkedBy === 'person') ??
    choices.at(-1);
  return choices.map((choice) => ({ ...choice, isDefault: choice === best }));
}

function reworkerOf({ hooks, gate }: Stage): SendBackChoice['reworkedBy'] {
  if (hooks.agent ?? hooks.onEnter?.actions.some(({ type }) => type === 'spawn_agent')) return 'agent';
  return gate.type === 'human_approval' || gate.type === 'chain_complete' ? 'person' : undefined;
}
