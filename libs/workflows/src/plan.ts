import { currentStage, currentVisit } from './workflow.js';
import type { WorkflowState } from './workflow.js';

/** `hookline plan` is a workflow of this template, unless the workspace has one of the same name. */
export const PLAN_TEMPLATE = {
  name: 'plan',
  stages: [
    {
      name: 'plan',
      role: 'planner',
      initPrompt: `Turn the request below into tasks of the chain {{planChain}}. Change no file, and start no task.

First read the repository: its README, its rules for contributors, and the code and tests that the request touches.

Add each task with the \`add_task\` tool, or with \`hookline task add {{planChain}}/ID --title TITLE --body TEXT\`.

- Keep a task small: one change that can be reviewed by itself, with its tests, after which all tests pass.
- In its body, name the files to change, what to reuse, and how to tell that it is done. Its author and its reviewer get that body and the request, and nothing else that you know.
- Give every task its \`dependsOn\` (\`--depends-on ID\`): only the tasks whose work it needs, or which change the same lines. Give an empty list (\`--parallel\`) if there are none. Tasks that do not depend on each other run at the same time.
- If a task is to add tests that fail until a later task is done, set \`testsFirst\` (\`--tests-first\`), and make that later task depend on it.
- Plan nothing that the request does not ask for. If the repository does it all already, add no task, and say so.`,
      gate: { type: 'human_approval', prompt: 'Build this plan?' },
    },
    {
      name: 'build',
      onEnter: [{ type: 'command', command: 'hookline chain start --workflow {{workflowId}}' }],
      gate: { type: 'chain_complete' },
    },
  ],
};

export function planChainOf({
  variables: { planChain },
}: Pick<WorkflowState, 'variables'>): string | undefined {
  return typeof planChain === 'string' ? planChain : undefined;
}

export function draftChainOf(state: WorkflowState): string | undefined {
  const isDraft = currentStage(state).gate.type === 'human_approval' && !currentVisit(state).approval;
  return isDraft ? planChainOf(state) : undefined;
}

export function requestOf({ input, remarks = [] }: WorkflowState): string | undefined {
  const parts = [input ?? '', ...remarks.map((remark) => `On seeing a plan for that, they added: ${remark}`)];
  return parts.join('\n\n').trim() || undefined;
}
