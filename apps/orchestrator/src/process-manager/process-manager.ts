import { Injectable } from '@nestjs/common';
import type { OnApplicationBootstrap } from '@nestjs/common';
import { DEFINITIONS_STREAM, HooklineError } from '#contracts';
import type { DefinitionFact } from '#contracts';
import { Bus } from '#engine/bus';
import { Log } from '#engine/service';
import { EventStore, LazyCheckpoint, Leaders, Reader } from '#engine/store';
import type { Term } from '#engine/store';
import { Definitions } from '#hooks';
import { AttentionMonitor } from '../../../../libs/attention/src/orchestrator/attention-monitor.js';
import { GithubPoller } from '../../../../libs/github/src/orchestrator/github-poller.js';
import { ChainDependents } from '../../../../libs/tasks/src/orchestrator/chain-dependents.js';
import { Scheduler } from '../../../../libs/tasks/src/orchestrator/scheduler.js';
import { endsGuard } from './decided-event.js';
import type { DecidedEvent } from './decided-event.js';
import { Reactions } from './reactions.js';
import type { ProcessState } from './reactions.js';

/**
 * Reads the history and makes the commands that follow from each event. After a crash it repeats some, which is
 * harmless.
 */
@Injectable()
export class ProcessManager implements OnApplicationBootstrap {
  constructor(
    private readonly store: EventStore,
    private readonly bus: Bus,
    private readonly leaders: Leaders,
    private readonly reactions: Reactions,
    private readonly scheduler: Scheduler,
    private readonly attention: AttentionMonitor,
    private readonly github: GithubPoller,
    private readonly log: Log,
  ) {}

  onApplicationBootstrap(): void {
    this.leaders.contend('process-manager', (term, ready) => this.lead(term, ready));
  }

  private async lead(term: Term, ready: () => void): Promise<void> {
    const history = await this.store.readStreams<DefinitionFact>(DEFINITIONS_STREAM);
    const state = {
      definitions: Definitions.at(term.position, history),
      dependents: await ChainDependents.load(this.store),
      withSessions: new Map((await this.store.sessionSubjects()).map((subject) => [subject, undefined])),
    };
    const reader = new Reader(this.store, term.position, { published: true });
    const checkpoint = new LazyCheckpoint(this.store, term);
    const unsubscribe = this.bus.onSignal('committed', reader.deliver);
    const scheduling = this.scheduler.start(term.position);
    const monitoring = this.attention.start();
    const polling = this.github.start();
    ready();

    try {
      for await (const events of reader.batches(term.signal)) {
        scheduling.take(events);
        monitoring.wake();
        polling.take(events);
        const decided = events.filter(({ stream }) => stream !== undefined) as DecidedEvent[];
        // A guard is settled by the state that it finds, so guards need no order, and share their reads and commits.
        const sequences = [
          decided.filter((event) => !endsGuard(event)),
          ...decided.filter(endsGuard).map((event) => [event]),
        ];
        const results = await Promise.allSettled(sequences.map((each) => this.react(each, state, term)));
        for (const result of results) if (result.status === 'rejected') throw result.reason;
        if (term.signal.aborted) return;
        checkpoint.position = (events.at(-1) ?? checkpoint).position;
      }
    } finally {
      unsubscribe();
      await Promise.all([checkpoint.close(), scheduling.stop(), monitoring.stop(), polling.stop()]);
    }
  }

  private async react(events: DecidedEvent[], state: ProcessState, { signal }: Term): Promise<void> {
    for (const event of events) {
      if (signal.aborted) return;
      await this.reactions.to(event, state).catch(this.logRefusal);
    }
  }

  /**
   * A refused reaction would be refused again, so it is logged and skipped. Any other error restarts the process
   * manager.
   */
  private readonly logRefusal = (error: unknown): void => {
    if (!(error instanceof HooklineError) || error.code === 'unavailable') throw error;
    this.log.warn({}, `the process manager was refused: ${error.message}`);
  };
}
