import type { ReactNode } from 'react';
import { Link, useParams } from 'react-router';
import type { WorkflowDetail } from '#workflows/api';
import { useLive } from '../connection/live.js';
import { LatestExecutions } from '../executions/execution-table.js';
import { exactTime, Elapsed } from '../parts/figures.js';
import { LinkList } from '../parts/link-list.js';
import { to } from '../parts/links.js';
import { Callout, DetailList, Page, PageOf, Panel } from '../parts/page.js';
import { Status, Tag } from '../parts/status.js';
import { Advice, plain, Text } from '../parts/text.js';
import { Waves } from '../plan/waves.js';
import { ChangeCallout, HistoryPanel, useChanges, WhoAndWhy } from './changes.js';
import { AgentAnswer, ChainWork, EntryOutput } from './gate.js';
import { optionFor, WorkflowButtons } from './workflow-controls.js';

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
  const changes = useChanges('workflow', id);
  const sendBacks = changes.data?.filter(({ type }) => type === 'workflow:rejected') ?? [];
  return (
    <PageOf query={query} noun="Workflow">
      {(workflow) => {
        const { status, stages, template, templateVersion, input, chainIds, variables, lastSessionId } =
          workflow;
        return (
          <Page
            title={`${id}: ${template}`}
            within={['Work', '/work']}
            badge={<Status of={status} />}
            actions={
              <WorkflowButtons
                workflow={workflow}
                verbs={[
                  ...(optionFor('discard', workflow) ? [] : ['discard' as const]),
                  'cancel',
                  'pause',
                  'resume',
                ]}
              />
            }
          >
            <Wait {...workflow} />
            <ChangeCallout
              tone="warn"
              change={changes.data?.find(({ type }) => type === 'workflow:cancelled')}
            />
            <div className="columns with-side">
              <div className="stack">
                {sendBacks.length > 0 && (
                  <Panel title="Sent back">
                    <ol className="items">
                      {sendBacks.toReversed().map((change) => (
                        <li key={change.id}>
                          <WhoAndWhy {...change} />
                        </li>
                      ))}
                    </ol>
                  </Panel>
                )}
                <EntryOutput {...workflow} />
                {lastSessionId && <AgentAnswer sessionId={lastSessionId} />}
                {chainIds.length > 0 && <Waves workflow={id} />}
                {chainIds.map((chainId) => (
                  <ChainWork key={chainId} id={chainId} />
                ))}
                <LatestExecutions of={{ subject: id }} />
              </div>
              <div className="stack">
                <Panel title="Stages">
                  <ol className="items stages">
                    {stages.map((stage) => (
                      <StageRow key={stage.name} stage={stage} workflow={workflow} />
                    ))}
                  </ol>
                </Panel>
                <Panel title="Details">
                  <DetailList
                    of={{
                      Template:
                        templateVersion === undefined ? template : `${template}, version ${templateVersion}`,
                      Request: workflow.requestId,
                      Input: input && plain(input),
                      Variables: Object.keys(variables).length > 0 && <Text>{variables}</Text>,
                      Chains: chainIds.length > 0 && <LinkList ids={chainIds} to={to.chain} />,
                      Started: exactTime(workflow.createdAt),
                    }}
                  />
                </Panel>
                <HistoryPanel changes={changes} subject={id} />
              </div>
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
      <div className="row">
        <h3>{name}</h3>
        {role && <Tag>{role}</Tag>}
        <span className="muted push">
          <Elapsed from={enteredAt} to={hasStopped ? workflow.updatedAt : exitedAt} />
        </span>
        <Status of={hasStopped ? workflow.status : status} />
      </div>
      <p className="muted">
        {approval
          ? `approved${approval.by ? ` by ${approval.by}` : ''}, ${exactTime(approval.at)}`
          : GATES[gate.type]}
      </p>
    </li>
  );
}

function Wait(workflow: WorkflowDetail): ReactNode {
  const { waiting, instructions, allowed, stages, stageIndex } = workflow;
  if (!waiting) return null;
  const { executionId } = waiting;
  // The reason of a gate that asks ends with the commands to type, which here are buttons.
  const isAsking = waiting.for === 'approval' && allowed.includes('approve');
  const reason = isAsking ? (stages[stageIndex]?.gate.prompt ?? 'It needs approval.') : waiting.reason;
  return (
    <Callout tone={waiting.needsPerson ? 'warn' : 'busy'}>
      <div className="stack">
        <div className="row">
          <p>
            <Advice>{`Waiting: ${reason}`}</Advice>
            {executionId && (
              <>
                {' '}
                · <Link to={to.execution(executionId)}>Open the execution</Link>
              </>
            )}
          </p>
          <div className="row push">
            <WorkflowButtons
              workflow={workflow}
              verbs={[
                ...(optionFor('discard', workflow) ? ['discard' as const] : []),
                'reject',
                'request-approval',
                'advance',
                'approve',
              ]}
            />
          </div>
        </div>
        {instructions && <Text isProse>{instructions}</Text>}
      </div>
    </Callout>
  );
}
