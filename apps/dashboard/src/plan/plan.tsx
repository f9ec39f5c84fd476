import type { ReactNode } from 'react';
import { useLive } from '../connection/live.js';
import { ParkedRunners, useReport } from '../overview/report.js';
import { FixedFilter, useFilters } from '../parts/filters.js';
import { Empty, Page, Panel, QueryResult } from '../parts/page.js';
import { AddTaskButton } from '../work/task-form.js';
import { Activity } from './activity.js';
import { TaskGraph } from './graph.js';
import { LandingQueue } from './landing-queue.js';
import { PauseAllButton } from './pause.js';
import { StartPlanButton } from './start-plan.js';

export function PlanPage(): ReactNode {
  const [{ chain }] = useFilters();
  const plan = useLive(['plan', chain], (api) => api.call('GET /v1/plan', { query: { chain } }));
  const report = useReport('1h').data;
  return (
    <Page
      title="Plan"
      actions={
        <>
          <AddTaskButton chainId={chain} />
          <PauseAllButton />
          <StartPlanButton />
        </>
      }
    >
      <Activity />
      <Panel title="Dependencies" aside={<FixedFilter name="chain" label="Chain" />}>
        <QueryResult query={plan}>
          {(graph) =>
            graph.items.length === 0 ? (
              <Empty>No task is left to do.</Empty>
            ) : (
              <>
                <TaskGraph {...graph} />
                {graph.truncated && (
                  <p className="empty">
                    These are the first {graph.items.length} tasks. A chain's page links to its own graph.
                  </p>
                )}
              </>
            )
          }
        </QueryResult>
      </Panel>
      <div className="columns">
        <LandingQueue />
        {report && <ParkedRunners parked={report.parked} />}
      </div>
    </Page>
  );
}
