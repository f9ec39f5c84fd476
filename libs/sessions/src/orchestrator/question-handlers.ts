import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { hasCode, HooklineError, streamName, taskNamedIn } from '#contracts';
import type { HooklineEvent } from '#contracts';
import type { Committed } from '#engine/api';
import { JobControl } from '#engine/commands';
import { ReadModels, uniqueIdAmong } from '#engine/http';
import type { Caller, Handlers } from '#engine/http';
import { derivedId, EventStore, newId } from '#engine/store';
import type { QUESTION_ROUTES } from '../api/question-routes.js';
import type { Question } from '../api/views.js';
import { SESSIONS } from '../event-store/read-models.js';
import type { SessionRow } from '../event-store/read-models.js';
import { identityOf } from '../session-facts.js';
import type { QuestionAnswered, QuestionAsked } from '../session-facts.js';
import { Inboxes } from './inboxes.js';

/** Only the dispatcher writes the stream of a live session, so both commands ask it and then read what it recorded. */
@Injectable()
export class QuestionHandlers {
  constructor(
    private readonly store: EventStore,
    private readonly models: ReadModels,
    private readonly inboxes: Inboxes,
    private readonly jobs: JobControl,
  ) {}

  readonly routes: Handlers<typeof QUESTION_ROUTES> = {
    'POST /v1/questions': async ({ caller: { scope, commandId }, body: question }) => {
      if (scope?.sessionId === undefined)
        throw new HooklineError(
          'forbidden',
          'only a session that Hookline started can ask, since the answer starts it again; others can use "hookline messages post control TEXT"',
        );
      // A question's id is random and not ordered by time, so a few characters are enough to name it.
      const questionId = commandId === undefined ? randomUUID() : derivedId(scope.sessionId, commandId);
      const earlier = await questionAsOf(this.store, questionId, true);
      if (earlier) return earlier;
      const job = streamName('session', scope.sessionId);
      const { questionId: open = questionId } = await this.jobs.request('ask', {
        job,
        questionId,
        ...question,
      });
      return (await questionAsOf(this.store, open, open !== questionId)) as Committed<Question>;
    },

    'GET /v1/questions': async ({ query }) => {
      await this.models.catchUp();
      const { items, next } = await this.models.page(SESSIONS, query, { is_asking: true });
      return { items: questionsIn(items), next };
    },

    'POST /v1/questions/:id/answer': async ({ caller, id: name, body: { text: answer } }) => {
      const { scope, user, commandId: eventId = newId() } = caller;
      if (scope?.sessionId !== undefined)
        throw new HooklineError('forbidden', 'a question is for a person, so an agent cannot answer it');
      const earlier = await questionAsOf(this.store, eventId, true);
      if (earlier) return earlier;
      const { sessionId, questionId } = await this.openQuestion(name, caller);
      await this.jobs.request('answer', {
        job: streamName('session', sessionId),
        questionId,
        answer,
        eventId,
        user,
      });
      return (await questionAsOf(this.store, eventId, false)) as Committed<Question>;
    },
  };

  /** A task's name never counts as a prefix, or an answer to task 1 could go to another task's question. */
  private async openQuestion(name: string, caller: Caller): Promise<Question> {
    const task = await this.inboxes.taskNamed(name, caller).catch((error: unknown) => {
      if (!hasCode(error, 'not-found')) throw error;
    });
    await this.models.catchUp();
    const open = questionsIn(await this.models.of(SESSIONS).findBy({ is_asking: true }));
    const ofTask = open.filter((question) => taskNamedIn(question) === (task ?? name));
    if (ofTask.length > 1) {
      const candidates = ofTask.map(({ questionId }) => questionId);
      const message = `task ${name} has several open questions; name one of: ${candidates.join(', ')}`;
      throw new HooklineError('ambiguous-id', message, { candidates });
    }
    const ids = task ? [] : open.map(({ questionId }) => questionId).filter((id) => id.startsWith(name));
    const id = ofTask[0]?.questionId ?? uniqueIdAmong(name, 'question', ids);
    const found = open.find(({ questionId }) => questionId === id);
    if (found) return found;
    throw new HooklineError(
      'not-found',
      task
        ? `task ${task} has no open question; "hookline messages post task:${task} TEXT" reaches its agent`
        : `there is no open question ${name}; "hookline questions list" shows them`,
    );
  }
}

async function questionAsOf(
  store: EventStore,
  eventId: string,
  duplicate: boolean,
): Promise<Committed<Question> | undefined> {
  const event = (await store.byIds([eventId])).get(eventId) as
    | HooklineEvent<QuestionAsked | QuestionAnswered>
    | undefined;
  if (!event) return undefined;
  const { id, type, position, data } = event;
  const asked = (await store.byIds([data.questionId])).get(data.questionId) as HooklineEvent<QuestionAsked>;
  return { ...asked.data, ...data, askedAt: asked.time, events: [{ id, type, position, duplicate }] };
}

export function questionsIn(rows: SessionRow[]): Question[] {
  return rows.flatMap(({ state: { session } }) =>
    session.question ? { ...session.question, ...identityOf(session) } : [],
  );
}
