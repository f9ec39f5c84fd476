import { Worktree } from '#checkouts/git';
import { roleOf, runnerOf, taskNamedIn, valueAt, wantsWorktree } from '#contracts';
import type { AgentRequest, Config, Json } from '#contracts';
import type { EventStore } from '#engine/store';
import type { Workspace } from '#workspace';

/** From and to, in epoch milliseconds. */
export type Period = [number, number];

interface Run {
  period: Period;
  isAgentInCheckout: boolean;
}

const BEGINNING = /^(@action:claimed|session:(started|resumed))$/;
const ENDING =
  /^(@session:run-ended|(execution|session):(succeeded|completed|failed|timed-out|interrupted|cancelled))$/;
/** A file's times come from a coarser clock, which runs a little behind. */
const TICK_MS = 20;

/** What Hookline itself was running when a definition file changed, since no file system says who wrote a file. */
export class Runs {
  private read?: { since: number; runs: Run[] };

  constructor(
    private readonly store: EventStore,
    private readonly workspace: Workspace,
    private readonly config: Config,
  ) {}

  async during([from, to]: Period): Promise<{ isDuringWork: boolean; isDuringAgent: boolean }> {
    if (!this.read || from < this.read.since) this.read = { since: from, runs: await this.runsSince(from) };
    const runs = this.read.runs.filter(({ period }) => period[0] - TICK_MS <= to && from <= period[1]);
    return { isDuringWork: runs.length > 0, isDuringAgent: runs.some((run) => run.isAgentInCheckout) };
  }

  private async runsSince(time: number): Promise<Run[]> {
    const since = new Date(time).toISOString();
    const streams = new Set<string | undefined>(await this.store.openStreams());
    for (const type of ['session:*', 'execution:*'])
      for await (const events of this.store.pages({ type, since }))
        for (const { stream } of events) streams.add(stream);

    const runs: Run[] = [];
    const [latest, starts] = [new Map<unknown, Run>(), new Map<unknown, AgentRequest>()];
    for (const event of await this.store.readStreams(...[...streams].flatMap((stream) => stream ?? []))) {
      const { stream, type } = event;
      const [run, at] = [latest.get(stream), Date.parse(event.time)];
      if (type === 'session:created') starts.set(stream, event.data as AgentRequest);
      if (run && (BEGINNING.test(type) || ENDING.test(type))) run.period[1] = Math.min(run.period[1], at);
      // The task's worktree may be gone by now, but the end of the run names it.
      if (run && valueAt(event.data as Json, 'output.worktree') !== undefined) run.isAgentInCheckout = false;
      if (!BEGINNING.test(type)) continue;
      const start = starts.get(stream);
      const next: Run = { period: [at, Infinity], isAgentInCheckout: !!start && this.editsCheckout(start) };
      latest.set(stream, next);
      runs.push(next);
    }
    return runs;
  }

  private editsCheckout(data: AgentRequest): boolean {
    const role = roleOf(this.config, data.role);
    const task = taskNamedIn(data);
    if (wantsWorktree(this.config, data) || (task && new Worktree(this.workspace, task).hasRecord))
      return false;
    // Nothing holds a `command` runner to its role's permissions.
    const isHeld = runnerOf(this.config, data.role, data.call?.runner)?.type !== 'command';
    return !isHeld || (data.call?.permissions ?? role.permissions) !== 'read';
  }
}
