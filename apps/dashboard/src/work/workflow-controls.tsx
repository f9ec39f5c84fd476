import type { ReactNode } from 'react';
import type { WorkflowVerb } from '#contracts';
import type { WorkflowDetail } from '#workflows/api';
import { api } from '../connection/api.js';
import { newsSince } from '../connection/live.js';
import { Command, Field, REASON } from '../parts/command.js';
import type { NoticeText } from '../parts/notice.js';

const LABELS: Record<WorkflowVerb, string> = {
  approve: 'Approve',
  'request-approval': 'Request approval',
  advance: 'Advance',
  reject: 'Send back',
  pause: 'Pause',
  resume: 'Resume',
  cancel: 'Cancel workflow',
  discard: 'Discard',
};
const LOOKS: Partial<Record<WorkflowVerb, 'primary' | 'danger'>> = {
  ...{ approve: 'primary', advance: 'primary', resume: 'primary' },
  ...{ cancel: 'danger', discard: 'danger' },
};
const REWORK = {
  agent: 'its agent redoes it',
  person: 'it waits for a person',
  nobody: 'it only runs again',
};

const FOLLOW_MS = 3000;

export function WorkflowButtons({
  workflow,
  verbs,
}: {
  workflow: WorkflowDetail;
  verbs: WorkflowVerb[];
}): ReactNode {
  return verbs
    .filter((verb) => workflow.allowed.includes(verb))
    .map((verb) => <WorkflowButton key={verb} workflow={workflow} verb={verb} />);
}

/** The words that the present gate's own `options` have for a command. */
export function optionFor(
  verb: WorkflowVerb,
  { stages, stageIndex, allowed }: WorkflowDetail,
): string | undefined {
  if (!allowed.includes('approve')) return undefined;
  const action = verb === 'approve' ? 'advance' : verb;
  return stages[stageIndex]?.gate.options?.find((option) => option.action === action)?.label;
}

function WorkflowButton({ workflow, verb }: { workflow: WorkflowDetail; verb: WorkflowVerb }): ReactNode {
  const { id, version, sendBackTo } = workflow;
  const label = optionFor(verb, workflow) ?? LABELS[verb];
  const isFinal = LOOKS[verb] === 'danger';
  const body = (
    <>
      {isFinal ? (
        <p>
          This ends the workflow{verb === 'discard' && ' as a request that is not wanted'}, and cannot be
          undone.{' '}
          {'planChain' in workflow.variables
            ? 'If its plan has not started, its tasks are cancelled.'
            : 'Its chains and their tasks stay as they are.'}
        </p>
      ) : (
        <Field label="To stage">
          <select name="to" defaultValue={sendBackTo.find(({ isDefault }) => isDefault)?.stage}>
            {sendBackTo.map(({ stage, reworkedBy }) => (
              <option key={stage} value={stage}>
                {stage}: {REWORK[reworkedBy ?? 'nobody']}
              </option>
            ))}
          </select>
        </Field>
      )}
      {REASON}
    </>
  );
  return (
    <Command
      look={LOOKS[verb]}
      // Whoever pauses a workflow means to stop it wherever it has got to.
      version={verb === 'pause' ? undefined : version}
      question={isFinal || verb === 'reject' ? { title: `${label}: ${id}`, body } : undefined}
      run={async ({ reason, to }, ifVersion) => {
        const answer = await api.workflows.transition(id, verb, { reason, to, ifVersion });
        return verb === 'advance' ? onceHooksHaveEnded(answer) : answer;
      }}
      done={outcomeOf}
    >
      {label}
    </Command>
  );
}

async function onceHooksHaveEnded(answer: WorkflowDetail): Promise<WorkflowDetail> {
  const deadline = Date.now() + FOLLOW_MS;
  let workflow = answer;
  for (let askedAt = 0; workflow.waiting?.for === 'hooks' && Date.now() < deadline;) {
    await newsSince(askedAt, deadline);
    askedAt = Date.now();
    workflow = await api.workflows.get(workflow.id);
  }
  return workflow;
}

function outcomeOf({ id, status, stageName, waiting }: WorkflowDetail): string | NoticeText {
  if (status !== 'active' || !waiting) return `Workflow ${id} is ${status}.`;
  if (waiting.for === 'retry')
    return { tone: 'warn', text: `Workflow ${id} is held in stage ${stageName}: ${waiting.reason}` };
  return `Workflow ${id} is in stage ${stageName}: ${waiting.for === 'approval' ? 'it needs approval' : waiting.reason}.`;
}
