import { Injectable } from '@nestjs/common';
import { causedByEvent, streamName } from '#contracts';
import { CommandRunner } from '#engine/commands';
import { asHookline } from '#engine/http';
import { derivedId, EventStore, newId } from '#engine/store';
import { isTaskFact } from '#tasks';
import type { MessageFact, ReadFact } from '../message.js';
import { indirectOwner } from '../owner.js';
import { toSuccessor } from '../run-notes.js';
import type { SessionStart } from '../session-facts.js';
import { SESSION } from '../session.js';
import { refusalsOf } from '../supervision.js';
import type { RestartStep, SupervisedTask } from '../supervision.js';
import type { TaskSession } from '../task-sessions.js';

@Injectable()
export class Successors {
  constructor(
    private readonly store: EventStore,
    private readonly runner: CommandRunner,
  ) {}

  /** The idempotency key is the predecessor's id, so a session has one successor at most. */
  async create(step: RestartStep, task: SupervisedTask): Promise<void> {
    const { session, cause, instruction, retries, lostWorkers } = step;
    const { subject, data } = session.created;
    const entries = [...(await this.messagesReadBy(session)), ...refusalsOf(task, session)];
    const sessionId = newId();
    const start: SessionStart = {
      type: 'session:created',
      subject,
      data: {
        ...{ ...data, sessionId, retries, lostWorkers },
        awaited: undefined,
        // A person who restarts a task wants it done, whatever has become of the workflow that spawned its agent.
        owner: cause.type === 'session:abandoned' ? indirectOwner(data.owner) : undefined,
        retryOf: data.sessionId,
        taskPosition: task.events.findLast(isTaskFact)?.position,
        notes: toSuccessor(session.state.notes, instruction, entries),
      },
    };
    await this.runner.run(
      SESSION,
      asHookline(causedByEvent(cause), cause.user, derivedId(data.sessionId, 'successor')),
      { stream: streamName('session', sessionId), opens: true, gather: () => start },
    );
  }

  /** A message is read once, so the successor can learn of it only here. */
  private async messagesReadBy({ created }: TaskSession): Promise<string[]> {
    const reads = await this.store.descendants<ReadFact>([created.correlationid], ['@message:read']);
    const streams = reads.flatMap(({ data, stream = '' }) =>
      data.readBy === created.data.sessionId ? stream : [],
    );
    return (await this.store.readStreams<MessageFact | ReadFact>(...streams)).flatMap(({ type, data }) =>
      type === 'message:posted' ? `A message from ${data.from ?? 'unknown'}: ${data.content}` : [],
    );
  }
}
