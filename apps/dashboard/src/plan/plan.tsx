import type { ReactNode } from 'react';
import type { Report } from '#attention/api';
import { FINISHED } from '#contracts';
import type { PlanGraph } from '#tasks/api';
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
  const all = plan.data?.items ?? [];
  const shown = chain === undefined ? withoutSettled(all) : all;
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
            shown.length === 0 ? (
              <Empty>No task is left to do.</Empty>
            ) : (
              <>
                <TaskGraph items={shown} pauses={pausesIn(report)} />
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

/** A finished task is in the graph only where an unfinished one comes straight after it. */
function withoutSettled(items: PlanGraph['items']): PlanGraph['items'] {
  const open = items.filter(({ status }) => !FINISHED.includes(status));
  const kept = new Set(open.flatMap(({ subject, after }) => [subject, ...after]));
  return items
    .filter(({ subject }) => kept.has(subject))
    .map((item) => ({ ...item, after: item.after.filter((subject) => kept.has(subject)) }));
}

/** The tasks that are under way but stand still, each with the word for why. */
function pausesIn(report: Report | undefined): Map<string | undefined, string> {
  const asking = report?.needsYou.filter(({ kind }) => kind === 'question') ?? [];
  const parked = report?.inProgress.filter(({ waitingFor }) => waitingFor.kind === 'usage-limit') ?? [];
  return new Map([
    ...asking.map(({ subject }) => [subject, 'asking'] as const),
    ...parked.map(({ subject }) => [subject, 'parked'] as const),
  ]);
}
