import type { ReactNode } from 'react';
import { Link, useParams } from 'react-router';
import type { ChainVerb } from '#contracts';
import { capitalised, describeBranch } from '#sdk/wording';
import type { ChainDetail } from '#tasks/api';
import { api } from '../connection/api.js';
import { useLive } from '../connection/live.js';
import { LatestExecutions } from '../executions/execution-table.js';
import { Command, REASON } from '../parts/command.js';
import { exactTime } from '../parts/figures.js';
import { LinkList } from '../parts/link-list.js';
import { to } from '../parts/links.js';
import { Callout, DetailList, Page, PageOf, Panel } from '../parts/page.js';
import { Status } from '../parts/status.js';
import { Board } from './board.js';
import { ChangeCallout, HistoryPanel, useChanges } from './changes.js';
import { GuardsPanel, RunningGuards } from './guards.js';
import { MetadataAndHooks } from './metadata.js';
import { AddTaskButton } from './task-form.js';

const OUTCOMES: Record<ChainVerb, string> = {
  start: 'has started',
  approve: 'is approved',
  reject: 'is rejected, and can take more tasks',
};

export function ChainPage(): ReactNode {
  const { id = '' } = useParams();
  const query = useLive(['chain', id], ({ chains }) => chains.get(id));
  const changes = useChanges('chain', id);
  return (
    <PageOf query={query} noun="Chain">
      {(chain) => (
        <Page
          title={chain.title}
          within={['Work', '/work']}
          badge={
            <>
              <Status of={chain.status} />
              {chain.review && <Status of={chain.review} />}
            </>
          }
          actions={
            <>
              {chain.takesTasks && <AddTaskButton chainId={id} />}
              {chain.allowed.toReversed().map((verb) => (
                <ChainButton key={verb} chain={chain} verb={verb} />
              ))}
            </>
          }
        >
          <RunningGuards {...chain} />
          {chain.waitsFor.length > 0 && (
            <Callout tone="warn">It starts once these are complete: {chain.waitsFor.join(', ')}.</Callout>
          )}
          {chain.collected && <Callout tone="busy">Its branch {describeBranch(chain.collected)}.</Callout>}
          {chain.review === 'rejected' && (
            <ChangeCallout
              tone="warn"
              change={changes.data?.findLast(({ type }) => type === 'chain:rejected')}
            />
          )}
          <Panel title="Tasks" aside={<Link to={to.plan({ chain: id })}>As a graph</Link>}>
            <Board chain={id} />
          </Panel>
          <div className="columns with-side">
            <div className="stack">
              <GuardsPanel subject={id} />
              <LatestExecutions of={{ subject: id }} />
            </div>
            <div className="stack">
              <Panel title="Details">
                <DetailList
                  of={{
                    Id: <code>{id}</code>,
                    Workflow: chain.workflowId && (
                      <Link to={to.workflow(chain.workflowId)}>{chain.workflowId}</Link>
                    ),
                    Request: chain.requestId,
                    'Depends on': chain.dependsOn.length > 0 && (
                      <LinkList ids={chain.dependsOn} to={to.chain} />
                    ),
                    Created: exactTime(chain.createdAt),
                  }}
                />
              </Panel>
              <HistoryPanel changes={changes} subject={id} />
              <MetadataAndHooks {...chain} />
            </div>
          </div>
        </Page>
      )}
    </PageOf>
  );
}

function useWarningOn(workflowId: string | undefined): string | undefined {
  const status = useLive(['status of workflow', workflowId], async ({ workflows }) =>
    workflowId === undefined ? null : (await workflows.get(workflowId)).status,
  ).data;
  return status === 'discarded' || status === 'cancelled'
    ? `Its workflow ${workflowId} was ${status}. This starts its work all the same.`
    : undefined;
}

export function ChainButton({
  chain: { id, version, workflowId },
  verb,
}: {
  chain: ChainDetail;
  verb: ChainVerb;
}): ReactNode {
  const warning = useWarningOn(workflowId);
  const body = verb === 'reject' ? REASON : verb === 'start' && warning && <p>{warning}</p>;
  return (
    <Command
      look={body ? undefined : 'primary'}
      version={version}
      question={body ? { title: `${capitalised(verb)} chain ${id}`, body } : undefined}
      run={({ reason }, ifVersion) =>
        api.call('POST /v1/chains/:id/:verb', { id, verb, body: { reason, ifVersion } })
      }
      done={`Chain ${id} ${OUTCOMES[verb]}.`}
    >
      {capitalised(verb)}
    </Command>
  );
}
