import type { Workflow, WorkflowDetail } from '#workflows/api';
import { brief, compact, details, indented, status, table, when } from './layout.js';
import { paint, plain } from './output.js';

export function workflowTable(workflows: Workflow[]): string {
  return table(workflows, {
    WORKFLOW: ({ id }) => id,
    TEMPLATE: ({ template }) => template,
    STATUS: (workflow) => status(workflow.status),
    STAGE: (workflow) => (workflow.status === 'completed' ? undefined : workflow.stageName),
    REQUEST: ({ requestId }) => requestId,
    UPDATED: ({ updatedAt }) => when(updatedAt),
    INPUT: ({ input }) => brief(input, 60),
  });
}

export function workflowHeadline({ id, status: word, stageName, waiting }: WorkflowDetail): string {
  const place = word === 'completed' ? '' : `${word === 'active' ? '' : ','} in stage ${stageName}`;
  const line = `Workflow ${id} is${word === 'active' ? '' : ` ${status(word)}`}${place}.`;
  // A stage's own hooks have mostly ended by the time that this is read.
  const isWorthSaying = word === 'active' && (waiting?.needsPerson || waiting?.for !== 'hooks');
  return waiting && isWorthSaying ? `${line}\nWaiting: ${plain(waiting.reason)}` : line;
}

export function workflowDetail(workflow: WorkflowDetail): string {
  const { id, template, templateVersion, waiting, instructions } = workflow;
  const head = details({
    workflow: id,
    template: templateVersion === undefined ? template : `${template} (version ${templateVersion})`,
    status: status(workflow.status),
    request: workflow.requestId,
    input: brief(workflow.input),
    variables: compact(workflow.variables),
    chains: workflow.chainIds.join(', '),
    'sent back': brief(workflow.lastRejection),
  });
  const marks = { done: paint.green('✓'), current: waiting ? paint.cyan('▸') : paint.red('✗'), pending: '·' };
  const stages = table(workflow.stages, {
    '  STAGE': (stage) => `${marks[stage.status]} ${stage.name}`,
    ROLE: ({ role }) => role,
    GATE: ({ gate }) => gate.type,
    ENTERED: ({ enteredAt }) => when(enteredAt),
    APPROVED: ({ approval }) =>
      approval && [when(approval.at), brief(approval.by)].filter(Boolean).join(' by '),
  });
  const look =
    waiting?.executionId === undefined
      ? waiting?.sessionId && `hookline sessions show ${waiting.sessionId}`
      : `hookline executions show ${waiting.executionId}`;
  return [
    head,
    stages,
    instructions && `To do in this stage:\n${indented(instructions)}`,
    waiting &&
      `${paint.yellow(waiting.needsPerson ? 'Waiting for a person:' : 'Waiting:')} ${plain(waiting.reason)}${look ? `\nMore: ${look}` : ''}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
