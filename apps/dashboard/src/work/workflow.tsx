import type { ReactNode } from 'react';
import { Link, useParams } from 'react-router';
import type { WorkflowDetail } from '#contracts';
import { useLive } from '../connection/live.js';
import { LatestExecutions } from '../executions/execution-table.js';
import { exactTime, Elapsed } from '../parts/figures.js';
import { to } from '../parts/links.js';
import { Message, DetailList, Page, PageOf, Panel } from '../parts/page.js';
import { Status, Tag } from '../parts/status.js';
import { plain, Text } from '../parts/text.js';
import { ChainLinks } from './chain.js';
import { WorkflowButton } from './workflow-controls.js';

type Stage = WorkflowDetail['stages'][number];

const GATES: Record<Stage['gate']['type'], string> = {
  auto: 'no gate',
  human_approval: "gate: a person's approval",
  chain_complete: 'gate: its chains',
  verification_pass: 'gate: its checks',
};

export function WorkflowPage(): ReactNode {
  const { id = '' } = useParams();
  const query = useLive(['workflow', id], ({ workflows }) => workflows.get(id));
  return (
    <PageOf query={query} noun="Workflow">
      {(workflow) => {
        const { status, waiting, stages, template, templateVersion, input, chainIds, variables } = workflow;
        return (
          <Page
            title={`${id}: ${template}`}
            within={['Work', '/work']}
            badge={<Status of={status} />}
            actions={
              waiting && (
                <>
                  <WorkflowButton id={id} verb="cancel" />
                  <WorkflowButton id={id} verb={status === 'paused' ? 'resume' : 'pause'} />
                </>
              )
            }
          >
            <div className="columns with-side">
              <div className="stack">
                <Panel title="Stages">
                  <ol className="items stages">
                    {stages.map((stage) => (
                      <StageRow key={stage.name} stage={stage} workflow={workflow} />
                    ))}
                  </ol>
                </Panel>
                <LatestExecutions of={{ subject: id }} />
              </div>
              <Panel title="Details" aside={<Link to={to.events({ subject: id })}>Its events</Link>}>
                <DetailList
                  of={{
                    Template:
                      templateVersion === undefined ? template : `${template}, version ${templateVersion}`,
                    Request: workflow.requestId,
                    Input: input && plain(input),
                    Variables: Object.keys(variables).length > 0 && <Text>{variables}</Text>,
                    Chains: chainIds.length > 0 && <ChainLinks ids={chainIds} />,
                    Started: exactTime(workflow.createdAt),
                    Updated: exactTime(workflow.updatedAt),
                  }}
                />
              </Panel>
            </div>
          </Page>
        );
      }}
    </PageOf>
  );
}

function StageRow({ stage, workflow }: { stage: Stage; workflow: WorkflowDetail }): ReactNode {
  const { name, role, gate, status, enteredAt, exitedAt, approval } = stage;
  const isCurrent = status === 'current';
  const hasStopped = isCurrent && !workflow.waiting;
  return (
    <li aria-current={isCurrent ? 'step' : undefined}>
      <Status of={hasStopped ? workflow.status : status} />
      <div className="stack">
        <div className="row">
          <h3>{name}</h3>
          {role && <Tag>{role}</Tag>}
          <span className="muted">
            {approval
              ? `approved${approval.by ? ` by ${approval.by}` : ''}, ${exactTime(approval.at)}`
              : GATES[gate.type]}
          </span>
          <span className="muted push">
            <Elapsed from={enteredAt} to={hasStopped ? workflow.updatedAt : exitedAt} />
          </span>
        </div>
        {isCurrent && <StageStatus stage={stage} workflow={workflow} />}
      </div>
    </li>
  );
}

/** What the current stage waits for, and what a person can do about it. */
function StageStatus({
  stage: { name, gate, approval },
  workflow,
}: {
  stage: Stage;
  workflow: WorkflowDetail;
}): ReactNode {
  const { id, status, stages, stageIndex, waiting, instructions, lastRejection } = workflow;
  if (!waiting) return null;
  const canApprove =
    gate.type === 'human_approval' && !approval && (waiting.for === 'approval' || waiting.for === 'agent');
  const here = { id, stage: name };
  return (
    <>
      {lastRejection && <p>Sent back: {plain(lastRejection)}</p>}
      {instructions && <Text>{instructions}</Text>}
      <Message tone={waiting.needsPerson ? 'warn' : 'busy'}>{`Waiting: ${waiting.reason}`}</Message>
      {status === 'active' && (
        <div className="row">
          {canApprove && <WorkflowButton {...here} verb="approve" />}
          {(waiting.for === 'retry' || (waiting.for === 'chains' && lastRejection !== undefined)) && (
            <WorkflowButton {...here} verb="advance" />
          )}
          {stageIndex > 0 && (
            <WorkflowButton
              {...here}
              verb="reject"
              earlier={stages.slice(0, stageIndex).map((each) => each.name)}
            />
          )}
          {canApprove && <WorkflowButton {...here} verb="discard" />}
          {waiting.executionId && <Link to={to.execution(waiting.executionId)}>Open the execution</Link>}
          {waiting.sessionId && <Link to={to.session(waiting.sessionId)}>Open the session</Link>}
        </div>
      )}
    </>
  );
}
