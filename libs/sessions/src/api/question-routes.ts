import { z } from 'zod';
import { pageOf, PageQuery, withEvents } from '#engine/api';
import type { RouteTable } from '#engine/api';
import { question } from './views.js';

const MAX_OPTIONS = 20;

function words(most: number): z.ZodString {
  return z.string().trim().min(1, 'must not be empty').max(most, `is limited to ${most} characters`);
}

const askBody = z
  .strictObject({
    text: words(10_000),
    options: z.array(words(500)).max(MAX_OPTIONS, `is limited to ${MAX_OPTIONS} choices`).optional(),
  })
  .meta({ id: 'AskBody' });
export type AskBody = z.infer<typeof askBody>;

export const QUESTION_ROUTES = {
  'POST /v1/questions': {
    operation: 'Questions.ask',
    summary:
      "Ask a person, with a session's own token; the session ends its run, and goes on with the answer",
    allow: 'admin-or-scoped',
    body: askBody,
    status: 201,
    answer: withEvents(question),
  },
  'GET /v1/questions': {
    operation: 'Questions.list',
    summary: 'List the questions that wait for an answer',
    allow: 'any-token',
    query: PageQuery,
    answer: pageOf(question),
  },
  'POST /v1/questions/:id/answer': {
    operation: 'Questions.answer',
    summary: 'Answer a question, which is named by its id or by its task',
    allow: 'work-or-scoped',
    body: z.strictObject({ text: words(50_000) }),
    answer: withEvents(question),
  },
} satisfies RouteTable;
