import type { ReactNode } from 'react';
import type { WorkflowVerb } from '#contracts';
import { api } from '../connection/api.js';
import { Command, Field, REASON } from '../parts/command.js';

type Verb = Exclude<WorkflowVerb, 'request-approval'>;

const WORDS: Record<Verb, [label: string, done: string]> = {
  approve: ['Approve', 'Approved'],
  advance: ['Advance', 'Advanced'],
  reject: ['Send back', 'Sent back'],
  pause: ['Pause', 'Paused'],
  resume: ['Resume', 'Resumed'],
  cancel: ['Cancel workflow', 'Cancelled'],
  discard: ['Discard', 'Discarded'],
};

interface Props {
  id: string;
  verb: Verb;
  /** The stage that the person sees. If the workflow has moved on, the command is refused. */
  stage?: string;
  /** The stages that the workflow can be sent back to. */
  earlier?: string[];
}

export function WorkflowButton({ id, verb, stage, earlier }: Props): ReactNode {
  const [label, done] = WORDS[verb];
  const isFinal = verb === 'cancel' || verb === 'discard';
  const body = (
    <>
      {isFinal && <p>This ends the workflow, and cannot be undone.</p>}
      {earlier && (
        <Field label="To stage">
          <select name="to" defaultValue={earlier.at(-1)}>
            {earlier.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </Field>
      )}
      {REASON}
    </>
  );
  return (
    <Command
      look={isFinal ? 'danger' : ['reject', 'pause'].includes(verb) ? undefined : 'primary'}
      question={isFinal || earlier ? { title: `${label}: ${id}`, body } : undefined}
      run={({ reason, to }) => api.workflows.transition(id, verb, { reason, to, stage })}
      done={`${done} workflow ${id}.`}
    >
      {label}
    </Command>
  );
}
