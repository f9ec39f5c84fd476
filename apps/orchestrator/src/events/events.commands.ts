import { Command, CommandHandler } from '@nestjs/cqrs';
import type { ICommandHandler } from '@nestjs/cqrs';
import { NAME, refuseLifecycleType, taskSubject } from '#contracts';
import type { JsonObject, Receipt } from '#contracts';
import { derivedId, draft, EventStore } from '#store';
import type { Caller } from '../access/caller.js';
import type { IncomingEvent } from './events.dto.js';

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
          { type, subject: subject ?? subjectOf(data), data },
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
    return (await this.store.append({ events: drafted })) as Receipt[];
  }
}

/** An event that names a task is about that task, and so keeps its place among the task's other events. */
export function subjectOf({ taskId, chainId }: JsonObject): string | undefined {
  const asName = (value: unknown): string | undefined =>
    typeof value === 'string' && NAME.test(value) ? value : undefined;
  const task = asName(taskId);
  return task && taskSubject(task, asName(chainId));
}
