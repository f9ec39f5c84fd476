import type { ReactNode } from 'react';
import { Link, useParams } from 'react-router';
import type { ChainDetail, ChainVerb } from '#contracts';
import { api } from '../connection/api.js';
import { useLive } from '../connection/live.js';
import { LatestExecutions } from '../executions/execution-table.js';
import { exactTime } from '../parts/figures.js';
import { to } from '../parts/links.js';
import { Callout, DetailList, Page, PageOf, Panel } from '../parts/page.js';
import { Status } from '../parts/status.js';
import { Board } from './board.js';
import { RunningGuards, MetadataAndHooks, Transition } from './transition.js';

export function ChainPage(): ReactNode {
  const { id = '' } = useParams();
  const query = useLive(['chain', id], ({ chains }) => chains.get(id));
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
          actions={verbsOf(chain).map((verb) => (
            <Transition
              key={verb}
              verb={verb}
              of={`chain ${id}`}
              run={(reason) => api.chains.transition(id, verb, reason)}
            />
          ))}
        >
          <RunningGuards {...chain} />
          {chain.waitsFor.length > 0 && (
            <Callout tone="warn">It starts once these are complete: {chain.waitsFor.join(', ')}.</Callout>
          )}
          <Panel title="Tasks">
            <Board chain={id} />
          </Panel>
          <div className="columns with-side">
            <LatestExecutions of={{ subject: id }} />
            <div className="stack">
              <Panel title="Details">
                <DetailList
                  of={{
                    Id: <code>{id}</code>,
                    Workflow: chain.workflowId && (
                      <Link to={to.workflow(chain.workflowId)}>{chain.workflowId}</Link>
                    ),
                    Request: chain.requestId,
                    'Depends on': chain.dependsOn.length > 0 && <ChainLinks ids={chain.dependsOn} />,
                    Created: exactTime(chain.createdAt),
                  }}
                />
              </Panel>
              <MetadataAndHooks {...chain} />
            </div>
          </div>
        </Page>
      )}
    </PageOf>
  );
}

export function ChainLinks({ ids }: { ids: string[] }): ReactNode {
  return (
    <span className="row">
      {ids.map((id) => (
        <Link key={id} to={to.chain(id)}>
          {id}
        </Link>
      ))}
    </span>
  );
}

function verbsOf({ status, review, waitsFor }: ChainDetail): ChainVerb[] {
  if (status === 'done') return review === undefined ? ['reject', 'approve'] : [];
  return status === 'todo' && waitsFor.length === 0 ? ['start'] : [];
}
