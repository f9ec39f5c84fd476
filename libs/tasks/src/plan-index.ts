import { FINISHED, UNDER_WAY } from '#contracts';
import type { Task } from './api/views.js';
import { subjectOf } from './board.js';
import type { TaskData } from './board.js';
import { isOnChainBranch } from './chain-branch.js';

export type IndexedTask = Omit<Task, 'body' | 'metadata' | 'lastRejection'> & {
  subject: string;
  follows?: string;
};

interface IndexedChain {
  dependsOn: string[];
  tasks: string[];
  isStarted: boolean;
}

const CHAIN = 'chain ';

/** Every task without its text, for the questions that no one board can answer. A node is a subject, or `chain ID`. */
export class PlanIndex {
  readonly tasks = new Map<string, IndexedTask>();
  private readonly chains = new Map<string, IndexedChain>();
  private known: { cycles?: Map<string, string[]>; reverted?: Map<string, IndexedTask> } = {};

  /** The first event of each task must come in the order of the tasks' creation. */
  apply({ task: { body: _, metadata: __, lastRejection: ___, ...task }, chain }: TaskData): void {
    const subject = subjectOf(task);
    const before = this.tasks.get(subject);
    const own =
      chain && (this.chains.get(chain.id) ?? { dependsOn: chain.dependsOn, tasks: [], isStarted: false });
    this.tasks.set(subject, { ...task, subject, follows: before ? before.follows : own?.tasks.at(-1) });
    if (own) {
      this.chains.set(chain.id, own);
      if (!before) own.tasks.push(subject);
      own.isStarted ||= [...UNDER_WAY, 'done', 'reverted'].includes(task.status);
    }
    this.known = {};
  }

  cycleClosedBy(subject: string, chainId: string | undefined, dependsOn: string[]): string[] | undefined {
    const reachedFrom = new Map(dependsOn.map((start) => [start, subject]));
    for (const node of reachedFrom.keys()) {
      if (reachedFrom.has(subject)) break;
      // A task that is done or cancelled may be opened again, so it counts as any other.
      const next =
        node === CHAIN + chainId ? [subject] : this.prerequisitesOf(node, { ofUnstartedChains: true });
      for (const each of next) if (!reachedFrom.has(each)) reachedFrom.set(each, node);
    }
    if (!reachedFrom.has(subject)) return undefined;
    const cycle = [subject];
    do cycle.unshift(reachedFrom.get(cycle[0] ?? '') ?? subject);
    while (cycle[0] !== subject);
    return cycle;
  }

  /** The tasks that wait for each other, each with its cycle. A cancellation or a race between two edits can close one. */
  get cycles(): ReadonlyMap<string, string[]> {
    return (this.known.cycles ??= this.findCycles());
  }

  /** The unfinished tasks that build on reverted work, however indirectly, each with the task that was reverted. */
  get onRevertedWork(): ReadonlyMap<string, IndexedTask> {
    return (this.known.reverted ??= this.findRevertedWork());
  }

  dependentsOf(subject: string): IndexedTask[] {
    const task = this.tasks.get(subject);
    return [...this.reachedFrom(task ? [task] : []).keys()]
      .flatMap((node) => this.tasks.get(node) ?? [])
      .filter(({ status }) => status !== 'cancelled');
  }

  get doubtfulStarts(): string[] {
    const isCancelled = (node: string): boolean =>
      (this.chainAt(node)?.tasks ?? [node]).every((each) => this.tasks.get(each)?.status === 'cancelled');
    const isStuck = ({ subject, dependsOn = [], chainId }: IndexedTask): boolean =>
      this.cycles.has(subject) ||
      this.onRevertedWork.has(subject) ||
      [...dependsOn, ...this.chainsBefore(chainId, true)].some(isCancelled);
    return [...this.tasks.values()].flatMap((task) =>
      task.status === 'todo' && isStuck(task) ? task.subject : [],
    );
  }

  private findCycles(): Map<string, string[]> {
    const isWaiting = (node: string): boolean =>
      node.startsWith(CHAIN) || ['todo', 'backlog'].includes(this.tasks.get(node)?.status ?? '');
    const waitsOf = (node: string): string[] =>
      this.prerequisitesOf(node, { ofUnstartedChains: true })
        .map((each) => this.awaitedFor(node, each))
        .filter(isWaiting);
    const cycles = new Map<string, string[]>();
    const finished = new Set<string>();
    // A depth-first search, with a stack of its own, since a chain may be longer than the call stack is deep.
    for (const start of this.tasks.keys()) {
      if (!isWaiting(start) || finished.has(start)) continue;
      const [path, unvisited, onPath] = [[start], [waitsOf(start)], new Set([start])];
      for (let node = path.at(-1); node !== undefined; node = path.at(-1)) {
        const next = unvisited.at(-1)?.pop();
        if (next === undefined) {
          finished.add(node);
          onPath.delete(node);
          path.pop();
          unvisited.pop();
        } else if (onPath.has(next)) {
          const cycle = [...path.slice(path.indexOf(next)), next];
          for (const member of cycle) cycles.set(member, cycle);
        } else if (!finished.has(next)) {
          onPath.add(next);
          path.push(next);
          unvisited.push(waitsOf(next));
        }
      }
    }
    return cycles;
  }

  /** Work on another chain's branch lands only as the rest of that chain goes on. */
  private awaitedFor(node: string, prerequisite: string): string {
    const [task, before] = [this.tasks.get(node), this.tasks.get(prerequisite)];
    const isHeldByChain = task && before && isOnChainBranch(before) && before.chainId !== task.chainId;
    return isHeldByChain ? CHAIN + before.chainId : prerequisite;
  }

  private findRevertedWork(): Map<string, IndexedTask> {
    const reverted = [...this.tasks.values()].filter(({ wasReverted }) => wasReverted);
    if (reverted.length === 0) return new Map();
    return new Map(
      [...this.reachedFrom(reverted)].filter(
        ([node]) => !FINISHED.includes(this.tasks.get(node)?.status ?? 'done'),
      ),
    );
  }

  /** The nodes that follow some tasks, each with the first of those tasks that it follows. */
  private reachedFrom(tasks: IndexedTask[]): Map<string, IndexedTask> {
    const dependents = new Map<string, string[]>();
    for (const node of [...this.tasks.keys(), ...[...this.chains.keys()].map((id) => CHAIN + id)])
      for (const each of this.prerequisitesOf(node))
        if (!dependents.get(each)?.push(node)) dependents.set(each, [node]);

    const reached = new Map<string, IndexedTask>();
    for (const task of tasks) {
      const queue = [task.subject];
      for (const node of queue) {
        for (const dependent of dependents.get(node) ?? []) {
          if (reached.has(dependent) || dependent === task.subject) continue;
          reached.set(dependent, task);
          queue.push(dependent);
        }
      }
    }
    return reached;
  }

  /** What comes directly before a node. A task that declares nothing follows its chain back past cancelled tasks. */
  private prerequisitesOf(node: string, { ofUnstartedChains = false } = {}): string[] {
    const task = this.tasks.get(node);
    if (!task) return this.chainAt(node)?.tasks ?? [];
    const before = [...(task.dependsOn ?? []), ...this.chainsBefore(task.chainId, ofUnstartedChains)];
    for (let previous = task.dependsOn ? undefined : task.follows; previous !== undefined;) {
      before.push(previous);
      const { status, follows } = this.tasks.get(previous) ?? {};
      previous = status === 'cancelled' ? follows : undefined;
    }
    return before;
  }

  private chainsBefore(chainId: string | undefined, onlyIfUnstarted: boolean): string[] {
    const chain = chainId === undefined ? undefined : this.chains.get(chainId);
    return !chain || (onlyIfUnstarted && chain.isStarted) ? [] : chain.dependsOn.map((id) => CHAIN + id);
  }

  private chainAt(node: string): IndexedChain | undefined {
    return node.startsWith(CHAIN) ? this.chains.get(node.slice(CHAIN.length)) : undefined;
  }
}
