import type { ReactNode } from 'react';
import { Link, useParams } from 'react-router';
import type { HookSummary } from '#hooks/api';
import { useLive } from '../connection/live.js';
import { useHasRights } from '../connection/rights.js';
import { LatestExecutions } from '../executions/execution-table.js';
import { Charts } from '../overview/charts.js';
import { exactTime, number, successRate, timeInZone } from '../parts/figures.js';
import { ago } from '../parts/filters.js';
import { to } from '../parts/links.js';
import { QueryResult, Callout, DetailList, Page, PageOf, Panel, TextPanel } from '../parts/page.js';
import { writtenForm } from './as-yaml.js';
import { Changes, useChanges } from './changes.js';
import { DeleteButton, RunButton, Switch } from './controls.js';
import { FileErrors } from './file-errors.js';
import { useHook } from './use-hooks.js';

export function HookPage(): ReactNode {
  const { id = '' } = useParams();
  return (
    <PageOf query={useHook(id)} noun="Hook">
      {(hook) => (hook ? <HookInForce {...hook} /> : <FormerHook id={id} />)}
    </PageOf>
  );
}

function FormerHook({ id }: { id: string }): ReactNode {
  const changes = useChanges(id);
  const last = changes.data?.items.findLast(({ definition }) => definition);
  const name = last?.definition?.name;
  return (
    <Page title={typeof name === 'string' ? name : 'Hook'} within={['Hooks', '/hooks']}>
      {last?.file !== undefined && <FileErrors file={last.file} />}
      {changes.isFetched && (
        <Callout tone="muted">
          {last
            ? `This hook was ${last.file === undefined ? 'deleted' : `removed from ${last.file}`}, and no longer runs.`
            : 'No hook in force has this name or id. It may belong to one task, chain or stage.'}
        </Callout>
      )}
      <div className={last && 'columns with-side'}>
        <div className="stack">
          {last?.definition && (
            <TextPanel title="Last definition">
              {writtenForm({ ...last, definition: last.definition })}
            </TextPanel>
          )}
          <LatestExecutions of={{ hook: id }} />
        </div>
        {last && <Changes id={id} />}
      </div>
    </Page>
  );
}

function HookInForce(hook: HookSummary): ReactNode {
  const { id, name, file, triggers, timing, version, executionCount, lastExecutedAt } = hook;
  const isAdmin = useHasRights('admin');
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
          {isAdmin && (
            <Link className="button primary" to={`${to.hook(id)}/edit`}>
              {file === undefined ? 'Edit' : 'Try an edit'}
            </Link>
          )}
        </>
      }
    >
      {file !== undefined && <FileErrors file={file} />}
      <QueryResult query={week}>{(statistics) => <Charts {...statistics} hook={id} />}</QueryResult>
      <div className="columns with-side">
        <div className="stack">
          <TextPanel title="Definition">{writtenForm(hook)}</TextPanel>
          <LatestExecutions of={{ hook: id }} />
        </div>
        <div className="stack">
          <Panel title="Details">
            <DetailList
              of={{
                [timing === 'before' ? 'Guards' : 'Trigger']: <code>{triggers.join(', ') || 'manual'}</code>,
                Schedule: hook.schedule && <code>{`${hook.schedule.cron} (${hook.schedule.timezone})`}</code>,
                'Next times': hook.enabled
                  ? hook.nextTimes?.map((time) => (
                      <div key={time}>{timeInZone(time, hook.schedule?.timezone)}</div>
                    ))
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
