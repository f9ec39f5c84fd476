import { HooklineError, streamName } from '#contracts';
import type { DefinitionFact, Fact, HooklineEvent } from '#contracts';
import { inReactionTo, Reacts } from '#engine/reactor';
import type { Reactor } from '#engine/reactor';
import { EventStore } from '#engine/store';
import { DefinitionsAtEvent } from '#hooks/orchestrator';
import { isAutostarted } from '../autostarted.js';
import { findTask } from '../board.js';
import type { BoardFact, ChainFact } from '../board.js';
import { ChainDependents, chainCompletedBy } from '../chain-dependents.js';
import { Transitions } from './transitions.js';

type Event = HooklineEvent<Fact<string, unknown>>;

export abstract class ControlInbox {
  abstract tell(event: Event, content: string, about: string): Promise<void>;
}

@Reacts({ name: 'starting a chain' })
export class ChainStarter implements Reactor {
  private dependents = new ChainDependents();

  constructor(
    private readonly store: EventStore,
    private readonly definitions: DefinitionsAtEvent,
    private readonly transitions: Transitions,
    private readonly control: ControlInbox,
  ) {}

  async start(): Promise<void> {
    this.dependents = new ChainDependents();
    for (const { data } of await this.store.readDecided<ChainFact>('chain:created'))
      this.dependents.add(data.chain.id, data.chain.dependsOn);
  }

  async react(event: HooklineEvent<BoardFact | DefinitionFact>): Promise<void> {
    if (event.type === 'chain:created') this.dependents.add(event.data.chain.id, event.data.chain.dependsOn);
    if (event.type === 'hook:work-resumed') await this.catchUpWithPause(event.position);
    else if (event.type.startsWith('chain:') && !this.definitions.value.isPaused)
      await this.startDependents(event);
  }

  private async catchUpWithPause(resumedAt: number): Promise<void> {
    const paused = await this.store.read({
      type: 'hook:work-paused',
      after: resumedAt,
      descending: true,
      limit: 1,
    });
    const during = { after: paused.events[0]?.position, through: resumedAt, decided: true };
    for await (const events of this.store.pages({
      ...during,
      triggers: ['chain:completed', 'chain:approved'],
    }))
      for (const event of events) await this.startDependents(event);
  }

  private async startDependents(event: Event): Promise<void> {
    const chain = chainCompletedBy(event);
    for (const id of chain ? this.dependents.of(chain.id) : []) {
      await this.startChain(event, id).catch((error: unknown) => {
        if (!(error instanceof HooklineError)) throw error;
        return this.control.tell(event, `Chain ${id} waits no longer, but ${error.message}.`, id);
      });
    }
  }

  private async startChain(event: Event, id: string): Promise<void> {
    await this.transitions.request(
      inReactionTo(event, `start ${id}`),
      {
        stream: () => streamName('chain', id),
        move: async (board, { config }) => {
          const start = board.started ? undefined : await this.transitions.startOfChain(board, id);
          const needsFreePlace =
            start &&
            board.chain?.workflowId === undefined &&
            isAutostarted(config, findTask(board, start.subject).task, board.chain);
          return needsFreePlace ? undefined : start;
        },
      },
      true,
    );
  }
}
