import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { FINISHED, LIMITS, TASK_STATUSES, taskNamedIn, taskSubject } from '#contracts';
import type { Chain, Task } from '#tasks/api';
import { useLive } from '../connection/live.js';
import { useAttention } from '../overview/attention.js';
import { counted } from '../parts/figures.js';
import { to } from '../parts/links.js';
import { QueryResult, Empty } from '../parts/page.js';
import { Status } from '../parts/status.js';
import { RowLink } from '../parts/table.js';

const MOST = { ofAll: 100, ofOneChain: 1000 };

export function Board({ chain, search }: { chain?: string; search?: string }): ReactNode {
  const limit = chain === undefined ? MOST.ofAll : MOST.ofOneChain;
  const columns = useLive(['board', chain, search], (api) =>
    Promise.all(
      TASK_STATUSES.map((status) => api.tasks.list({ chain, search, status, order: 'desc', limit })),
    ),
  );
  const chains =
    useLive(['chains'], (api) => api.chains.list({ order: 'desc', limit: LIMITS.pageItems }), {
      restMs: 2000,
    }).data?.items ?? [];
  const titles = new Map(chains.map(({ id, title }) => [id, title]));
  return (
    <QueryResult query={columns}>
      {(pages) => {
        const tasks = pages.flatMap(({ items }) => items.toReversed());
        const lanes = lanesOf(
          tasks,
          chain === undefined ? chains.filter((each) => mayBeEmpty(each, search)) : [],
        );
        if (lanes.length === 0)
          return (
            <Empty>
              {search === undefined
                ? 'No tasks. Add one here, or bring a list of them with "hookline task import FILE".'
                : `No task has “${search}” in its chain, id or title.`}
            </Empty>
          );
        return (
          <div className="scrolls">
            <div className="lanes">
              <div className="board board-head" aria-hidden>
                {TASK_STATUSES.map((status, index) => (
                  <span key={status} className="row">
                    <Status of={status} />
                    <span className="muted">
                      {pages[index]?.items.length}
                      {pages[index]?.next && '+'}
                    </span>
                  </span>
                ))}
              </div>
              {lanes.map(([id, own]) => (
                <Lane key={id ?? ''} id={id} title={titles.get(id ?? '')} tasks={own} />
              ))}
            </div>
            {pages.some(({ next }) => next) && (
              <p className="empty">
                A column shows its newest {limit} tasks. Open a chain to see more of it.
              </p>
            )}
          </div>
        );
      }}
    </QueryResult>
  );
}

/** A chain with no tasks has the status `backlog`, and the lists of tasks cannot show it. */
function mayBeEmpty({ id, title, status }: Chain, search = ''): boolean {
  return status === 'backlog' && `${id} ${title}`.toLowerCase().includes(search.toLowerCase());
}

function lanesOf(tasks: Task[], chains: Chain[]): [string | undefined, Task[]][] {
  const lanes = Map.groupBy(tasks, ({ chainId }) => chainId);
  const rank = (own: Task[]): string =>
    `${Number(own.some(({ status }) => !FINISHED.includes(status)))} ${own.map(({ createdAt }) => createdAt).sort()[0]}`;
  return [
    ...chains.filter(({ id }) => !lanes.has(id)).map(({ id }): [string, Task[]] => [id, []]),
    ...[...lanes].sort(([, a], [, b]) => rank(b).localeCompare(rank(a))),
  ];
}

function Lane({ id, title, tasks }: { id?: string; title?: string; tasks: Task[] }): ReactNode {
  const heldUp = new Set(
    useAttention().data?.items.flatMap((item) => (item.dismissible ? [] : taskNamedIn(item))),
  );
  return (
    <div className="lane">
      <header className="row">
        <h3>{id === undefined ? 'No chain' : <Link to={to.chain(id)}>{id}</Link>}</h3>
        {title !== id && <span>{title}</span>}
        {tasks.length === 0 && <span className="muted">no tasks yet</span>}
      </header>
      <div className="board" hidden={tasks.length === 0}>
        {TASK_STATUSES.map((status) => (
          <ul key={status} aria-label={status}>
            {tasks
              .filter((task) => task.status === status)
              .map((task) => (
                <li key={task.id} className="card">
                  <RowLink to={to.task(taskSubject(task.id, id))}>
                    {task.title}
                    <small>
                      {[
                        task.title !== task.id && task.id,
                        task.rejections > 0 && counted(task.rejections, 'rejection'),
                      ]
                        .filter(Boolean)
                        .join(' · ')}
                    </small>
                    {heldUp.has(taskSubject(task.id, id)) && <small className="warn">needs a person</small>}
                  </RowLink>
                </li>
              ))}
          </ul>
        ))}
      </div>
    </div>
  );
}
