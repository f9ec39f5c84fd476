import { FINISHED } from '#contracts';
import type { PlanGraph } from './api/views.js';
import { subjectOf, tasksOf } from './board.js';
import type { Board } from './board.js';

type Item = PlanGraph['items'][number];

/**
 * The tasks of some boards, each with those that it follows. Of `others`, only the tasks that these follow are in it.
 * When there are more than `limit`, finished tasks are left out first.
 */
export function planGraph(boards: Board[], others: Board[], limit: number): PlanGraph {
  const itemsByBoard = new Map([...boards, ...others].map((board) => [board, graphItemsOf(board)]));
  const lastOfChain = new Map(
    [...itemsByBoard].map(([{ chain }, items]) => [chain?.id, finalTasksOf(items)]),
  );
  const own = boards.flatMap((board) => {
    const items = itemsByBoard.get(board) ?? [];
    const before = (board.chain?.dependsOn ?? []).flatMap((id) => lastOfChain.get(id) ?? []);
    const inChain = new Set(items.map(({ subject }) => subject));
    return items.map((item) =>
      item.after.some((each) => inChain.has(each))
        ? item
        : { ...item, after: [...new Set([...item.after, ...before])] },
    );
  });
  const followed = new Set(own.flatMap(({ after }) => after));
  const all = [
    ...others
      .flatMap((board) => itemsByBoard.get(board) ?? [])
      .filter(({ subject }) => followed.has(subject)),
    ...own,
  ];

  const isFinished = ({ status }: Item): number => Number(FINISHED.includes(status));
  const kept = new Set(
    all
      .toSorted((a, b) => isFinished(a) - isFinished(b))
      .slice(0, limit)
      .map(({ subject }) => subject),
  );
  return {
    items: all
      .filter(({ subject }) => kept.has(subject))
      .map((item) => ({ ...item, after: item.after.filter((subject) => kept.has(subject)) })),
    truncated: all.length > limit,
  };
}

function graphItemsOf(board: Board): Item[] {
  let previous: string[] = [];
  return tasksOf(board).map((task) => {
    const item = {
      subject: subjectOf(task),
      title: task.title,
      status: task.status,
      testsFirst: task.testsFirst,
      after: task.dependsOn ?? previous,
    };
    if (task.status !== 'cancelled') previous = [item.subject];
    return item;
  });
}

function finalTasksOf(items: Item[]): string[] {
  const left = items.filter(({ status }) => status !== 'cancelled');
  const followed = new Set(left.flatMap(({ after }) => after));
  return left.map(({ subject }) => subject).filter((subject) => !followed.has(subject));
}
