import type { ReactNode } from 'react';
import { Link, useParams } from 'react-router';
import { hasCode } from '#contracts';
import type { HookSummary } from '#contracts';
import { useLive } from '../connection/live.js';
import { LatestExecutions } from '../executions/execution-table.js';
import { Charts } from '../overview/charts.js';
import { Ago, exactTime, number, successRate } from '../parts/figures.js';
import { ago } from '../parts/filters.js';
import { to } from '../parts/links.js';
import { QueryResult, Callout, DetailList, Page, PageOf, Panel, TextPanel } from '../parts/page.js';
import { Text } from '../parts/text.js';
import { asYaml } from './as-yaml.js';
import { DeleteButton, RunButton, Switch } from './controls.js';

export function HookPage(): ReactNode {
  const { id = '' } = useParams();
  const query = useLive(['hook', id], ({ hooks }) => hooks.get(id));
  if (hasCode(query.error, 'not-found')) {
    return (
      <Page title="Hook" within={['Hooks', '/hooks']}>
        <Callout tone="muted">
          This hook is not among those in force: it was removed, or belongs to one task, chain or stage.
        </Callout>
        <LatestExecutions of={{ hook: id }} />
      </Page>
    );
  }
  return (
    <PageOf query={query} noun="Hook">
      {(hook) => <HookInForce {...hook} />}
    </PageOf>
  );
}

function HookInForce(hook: HookSummary): ReactNode {
  const { id, name, file, definition, triggers, timing, version, executionCount, lastExecutedAt } = hook;
  const week = useLive(
    ['statistics', '7d', id],
    (api) => api.executions.statistics({ hook: id, since: ago('7d') }),
    { restMs: 2000 },
  );
  return (
    <Page
      title={name}
      within={['Hooks', '/hooks']}
      badge={<Switch {...hook} />}
      actions={
        <>
          {file === undefined && <DeleteButton {...hook} />}
          <RunButton {...hook} />
          <Link className="button primary" to={`${to.hook(id)}/edit`}>
            {file === undefined ? 'Edit' : 'Try an edit'}
          </Link>
        </>
      }
    >
      <QueryResult query={week}>{(statistics) => <Charts {...statistics} hook={id} />}</QueryResult>
      <div className="columns with-side">
        <div className="stack">
          <TextPanel title="Definition">{asYaml(definition)}</TextPanel>
          <LatestExecutions of={{ hook: id }} />
        </div>
        <div className="stack">
          <Panel title="Details">
            <DetailList
              of={{
                [timing === 'before' ? 'Guards' : 'Trigger']: <code>{triggers.join(', ') || 'manual'}</code>,
                Schedule: hook.schedule && <code>{`${hook.schedule.cron} (${hook.schedule.timezone})`}</code>,
                'Next times': hook.enabled
                  ? hook.nextTimes?.map((time) => <div key={time}>{exactTime(time)}</div>)
                  : undefined,
                'Kept in': file ?? 'the registry',
                Version: version,
                Successes: number(executionCount),
                'Success, 7d': successRate(week.data?.counts),
                'Last run': lastExecutedAt && exactTime(lastExecutedAt),
                Id: <code>{id}</code>,
              }}
            />
          </Panel>
          <Changes id={id} />
        </div>
      </div>
    </Page>
  );
}

function Changes({ id }: { id: string }): ReactNode {
  const changes = useLive(['hook changes', id], ({ hooks }) => hooks.history(id), { restMs: 2000 });
  return (
    <Panel title="Changes">
      <QueryResult query={changes}>
        {({ items }) => (
          <ol className="items">
            {items
              .map(({ change, version, user, time, definition }, index) => {
                const line = (
                  <>
                    {version === undefined ? change : `version ${version}`}
                    {user && ` by ${user}`}, <Ago time={time} />
                  </>
                );
                return (
                  <li key={index}>
                    {definition ? (
                      <details>
                        <summary>{line}</summary>
                        <Text>{asYaml(definition)}</Text>
                      </details>
                    ) : (
                      line
                    )}
                  </li>
                );
              })
              .reverse()}
          </ol>
        )}
      </QueryResult>
    </Panel>
  );
}
