import { expect, it } from '@jest/globals';
import { EMPTY_BOARD, foldBoard } from './board.js';
import { addChain } from './chain-decisions.js';
import { planGraph } from './graph.js';
import { addTasks } from './task-changes.js';
import type { NewTask } from './task-changes.js';

const NOW = '2030-01-01T00:00:00.000Z';

function chain(id: string, tasks: NewTask[], dependsOn: string[] = []) {
  return tasks.reduce(
    (board, task) => foldBoard(addTasks(board, [{ ...task, chainId: id, imported: true }], NOW), board),
    foldBoard(addChain(EMPTY_BOARD, { id, dependsOn }, NOW)),
  );
}
const linksOf = ({ items }: ReturnType<typeof planGraph>) =>
  Object.fromEntries(items.map(({ subject, after }) => [subject, after]));

const first = chain('A', [
  { id: '1', status: 'done' },
  { id: '2', status: 'cancelled' },
  { id: '3' },
  { id: '4', dependsOn: ['A/1'] },
]);

it('links a task to what it declares, or else to the last task before it that is not cancelled', () => {
  expect(linksOf(planGraph([first], [], 10))).toEqual({
    'A/1': [],
    'A/2': ['A/1'],
    'A/3': ['A/1'],
    'A/4': ['A/1'],
  });
});

it("links a chain's first tasks to the last ones of a chain that it depends on, and takes no more of that", () => {
  const second = chain('B', [{ id: '1' }, { id: '2' }], ['A']);
  expect(linksOf(planGraph([second], [first], 10))).toEqual({
    'A/3': [],
    'A/4': [],
    'B/1': ['A/3', 'A/4'],
    'B/2': ['B/1'],
  });
});

it('leaves out finished tasks first when there are too many', () => {
  const graph = planGraph([first], [], 2);
  expect([linksOf(graph), graph.truncated]).toEqual([{ 'A/3': [], 'A/4': [] }, true]);
});
