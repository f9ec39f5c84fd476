import { Command, CommandHandler } from '@nestjs/cqrs';
import type { ICommandHandler } from '@nestjs/cqrs';
import { refuseLifecycleType, taskNamedIn } from '#contracts';
import { derivedId, draft, EventStore } from '#engine/store';
import type { Receipt } from '../../../engine/src/api/views.js';
import type { Caller } from '../../../engine/src/http/caller.js';
import type { IncomingEvent } from './read-events.js';

export class EmitEvents extends Command<Receipt[]> {
  constructor(
    readonly caller: Caller,
    readonly events: IncomingEvent[],
  ) {
    super();
  }
}

@CommandHandler(EmitEvents)
export class EmitEventsHandler implements ICommandHandler<EmitEvents> {
  constructor(private readonly store: EventStore) {}

  async execute({ caller: { commandId, scope, user }, events }: EmitEvents): Promise<Receipt[]> {
    if (scope?.sessionId !== undefined) for (const { type } of events) refuseLifecycleType(type);
    const drafted = events.map(
      ({ type, id, subject, data = {}, source = 'hookline/api', time, extensions }, index) => ({
        ...extensions,
        ...draft(
          // An event that names a task gets that task as its subject, so that its hooks run in order with the task's
          // other hooks.
          { type, subject: subject ?? taskNamedIn(data), data },
          {
            id: id ?? (commandId && derivedId(commandId, String(index))),
            time: new Date(time ?? Date.now()).toISOString(),
            cause: scope?.cause,
            source,
            user,
          },
        ),
      }),
    );
    // With no stream there is no version to conflict with.
    const receipts = (await this.store.append({ events: drafted })) as Receipt[];
    const repeated = receipts.flatMap(({ id, duplicate }) => (duplicate ? id : []));
    if (repeated.length === 0) return receipts;
    // When an id is repeated, the receipt describes the event that is already stored.
    const stored = await this.store.byIds(repeated);
    return receipts.map((receipt) => ({ ...receipt, type: stored.get(receipt.id)?.type ?? receipt.type }));
  }
}
