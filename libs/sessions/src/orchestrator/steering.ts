import { streamName, TASK_INBOX, taskNamedIn, unreadMessagesText } from '#contracts';
import type { HooklineEvent } from '#contracts';
import { recorder } from '#engine';
import { CommandRunner } from '#engine/commands';
import type { Caller } from '#engine/http';
import { inReactionTo, Reacts } from '#engine/reactor';
import type { Reactor } from '#engine/reactor';
import { derivedId, EventStore } from '#engine/store';
import type { BoardFact, TaskFact } from '#tasks';
import type { AgentMessages } from '#tasks/orchestrator';
import type { MessageFact } from '../message.js';
import { editNotice } from '../steering.js';
import type { SupervisedTask } from '../supervision.js';
import { readSession } from './read-session.js';
import { SessionStreams } from './session-streams.js';
import { UnreadMessages } from './unread-messages.js';

/** An edit of a task reaches its agent as a message, and so is delivered and refuses a submit as any other. */
@Reacts({ name: "telling an agent of its task's edit" })
export class Steering implements Reactor, AgentMessages {
  constructor(
    private readonly store: EventStore,
    private readonly runner: CommandRunner,
    private readonly sessions: SessionStreams,
    private readonly unread: UnreadMessages,
  ) {}

  async react(event: HooklineEvent<BoardFact>): Promise<void> {
    if (event.type === 'task:edited' && event.data.task.status !== 'todo')
      await this.tellOfEdit(await this.sessions.supervised(event.subject ?? ''), event);
  }

  async hasUnread(sessionId: string): Promise<boolean> {
    const { created } = await readSession(this.store, sessionId);
    const subject = taskNamedIn(created.data);
    if (subject === undefined) return false;
    // A submit that follows an edit closely may be here before the reactor.
    const task = await this.sessions.supervised(subject);
    const edit = task.events.findLast(
      (event): event is HooklineEvent<TaskFact> => event.type === 'task:edited',
    );
    if (edit) await this.tellOfEdit(task, edit);

    // Earlier messages were in the prompt. With no later one, a submit need not wait for the read models.
    const { events } = await this.store.read({
      type: 'message:posted',
      subjects: [TASK_INBOX + subject, sessionId, created.data.role].map((target) => `inbox:${target}`),
      after: created.position,
      limit: 1,
    });
    return events.length > 0 && this.unread.anyFor(sessionId);
  }

  async takeAsText(caller: Caller): Promise<string | undefined> {
    const sessionId = caller.scope?.sessionId;
    if (sessionId === undefined || !(await this.hasUnread(sessionId))) return undefined;
    const { items } = await this.unread.take(caller, sessionId);
    return items.length === 0 ? undefined : unreadMessagesText(items);
  }

  private async tellOfEdit(task: SupervisedTask, edit: HooklineEvent<TaskFact>): Promise<void> {
    const content = editNotice(task, edit);
    if (content === undefined) return;
    const [messageId, target] = [derivedId(edit.id, 'message'), `${TASK_INBOX}${edit.subject}`];
    const forAuthor = edit.data.task.status !== 'in-review' || undefined;
    await this.runner.run(recorder<MessageFact>(), inReactionTo(edit, 'tell its agent'), {
      stream: streamName('message', messageId),
      gather: () => ({
        type: 'message:posted',
        subject: `inbox:${target}`,
        data: { messageId, target, role: target, content, metadata: {}, from: edit.user, forAuthor },
      }),
    });
  }
}
