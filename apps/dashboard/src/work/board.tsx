import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { TASK_STATUSES, taskSubject } from '#contracts';
import type { Task } from '#contracts';
import { useLive } from '../connection/live.js';
import { counted } from '../parts/figures.js';
import { to } from '../parts/links.js';
import { QueryResult, Empty } from '../parts/page.js';
import { Status } from '../parts/status.js';
import { RowLink } from '../parts/table.js';

/** How many tasks of each status are shown, newest first. */
const MOST = { ofAll: 100, ofOneChain: 1000 };

/** A column for each status, and a lane for each chain. */
export function Board({ chain }: { chain?: string }): ReactNode {
  const limit = chain === undefined ? MOST.ofAll : MOST.ofOneChain;
  const columns = useLive(['board', chain], (api) =>
    Promise.all(TASK_STATUSES.map((status) => api.tasks.list({ chain, status, order: 'desc', limit }))),
  );
  return (
    <QueryResult query={columns}>
      {(pages) => {
        const tasks = pages.flatMap(({ items }) => items.toReversed());
        if (tasks.length === 0)
          return (
            <Empty>{`No tasks. Add one with "hookline task add ${chain ?? 'CHAIN'}/ID", or bring a tree of them with "hookline task import DIR".`}</Empty>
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
              {lanesOf(tasks).map(([id, own]) => (
                <Lane key={id ?? ''} id={id} tasks={own} />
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

/** Chains with work left come first, and then the newest. */
function lanesOf(tasks: Task[]): [string | undefined, Task[]][] {
  const rank = (own: Task[]): string =>
    `${Number(own.some(({ status }) => status !== 'done' && status !== 'cancelled'))} ${own.map(({ createdAt }) => createdAt).sort()[0]}`;
  return [...Map.groupBy(tasks, ({ chainId }) => chainId)].sort(([, a], [, b]) =>
    rank(b).localeCompare(rank(a)),
  );
}

function Lane({ id, tasks }: { id?: string; tasks: Task[] }): ReactNode {
  return (
    <div className="lane">
      <header>
        <h3>{id === undefined ? 'No chain' : <Link to={to.chain(id)}>{id}</Link>}</h3>
      </header>
      <div className="board">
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
                  </RowLink>
                </li>
              ))}
          </ul>
        ))}
      </div>
    </div>
  );
}
