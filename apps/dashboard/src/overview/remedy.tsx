import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { AttentionItem } from '#attention/api';
import { api } from '../connection/api.js';
import { useLive } from '../connection/live.js';
import { RetryButton } from '../executions/retry-button.js';
import { Command } from '../parts/command.js';
import { to } from '../parts/links.js';
import { Advice } from '../parts/text.js';
import { AnswerButtons } from '../sessions/question.js';
import { ReleaseButton } from '../sessions/release-button.js';
import { ChainButton } from '../work/chain.js';
import { TaskButton } from '../work/task-controls.js';
import { WorkflowButtons } from '../work/workflow-controls.js';

export function Remedy(item: AttentionItem): ReactNode {
  return (
    <>
      {item.dismissible && (
        <Command needs="work" run={() => api.attention.dismiss(item.id)} done="Dismissed.">
          Dismiss
        </Command>
      )}
      {buttonFor(item)}
    </>
  );
}

interface Props {
  verb: string;
  id: string;
}

function buttonFor(item: AttentionItem): ReactNode {
  const { remedy, command, text, since, questionId, options, workflowId } = item;
  const answers = questionId && <AnswerButtons {...{ questionId, text, options }} askedAt={since} />;
  if (remedy.kind === 'allow') {
    return (
      <>
        <Command needs="admin" look="primary" run={() => api.sandbox.allow(remedy.access)} done="Allowed.">
          {`Allow ${remedy.access.kind} ${remedy.access.value}`}
        </Command>
        {answers}
      </>
    );
  }
  if (answers) return answers;
  if (remedy.kind === 'dismiss') return null;
  if (remedy.kind === 'move-task') return <ForTask {...remedy} />;
  if (remedy.kind === 'move-workflow')
    return <ForWorkflow {...remedy} since={remedy.id === workflowId ? since : undefined} />;
  if (remedy.kind === 'show-workflow')
    return (
      <Link className="button" to={to.workflow(remedy.id)}>
        Open
      </Link>
    );
  if (remedy.kind === 'start-chain') return <ForChain id={remedy.id} />;
  if (remedy.kind === 'retry-execution') return <ForExecution id={remedy.id} />;
  if (remedy.kind === 'release-session') return <ReleaseButton id={remedy.id} />;
  return <Advice>{`"${command}"`}</Advice>;
}

function ForTask({ verb, id }: Props): ReactNode {
  const task = useLive(['task', id], ({ tasks }) => tasks.get(id)).data;
  const allowed = task?.allowed.find((each) => each === verb);
  // An approval names a commit, which is on the task's page.
  if (allowed === 'approve')
    return (
      <Link className="button primary" to={to.task(id)}>
        Review
      </Link>
    );
  return task && allowed && <TaskButton task={task} verb={allowed} />;
}

/** `since` is the workflow's state that the item describes. A later state gets no button, since nobody has seen it. */
function ForWorkflow({ verb, id, since }: Props & { since?: string }): ReactNode {
  const workflow = useLive(['workflow', id], ({ workflows }) => workflows.get(id)).data;
  const isShown = workflow && (since ?? workflow.updatedAt) === workflow.updatedAt;
  return (
    <>
      <Link className="button" to={to.workflow(id)}>
        {verb === 'approve' ? 'Review' : 'Open'}
      </Link>
      {isShown && (
        <WorkflowButtons workflow={workflow} verbs={workflow.allowed.filter((each) => each === verb)} />
      )}
    </>
  );
}

function ForChain({ id }: Pick<Props, 'id'>): ReactNode {
  const chain = useLive(['chain', id], ({ chains }) => chains.get(id)).data;
  return chain?.allowed.includes('start') && <ChainButton chain={chain} verb="start" />;
}

function ForExecution({ id }: Pick<Props, 'id'>): ReactNode {
  const execution = useLive(['allowed for execution', id], ({ executions }) => executions.get(id), {
    restMs: 2000,
  }).data;
  return execution?.allowed.includes('retry') && <RetryButton execution={execution} />;
}
