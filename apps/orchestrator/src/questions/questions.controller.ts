import { Controller } from '@nestjs/common';
import type { Committed, Page, Question } from '#contracts';
import { CqrsController } from '../http/cqrs-controller.js';
import { Route } from '../http/route.js';
import type { Input } from '../http/route.js';
import { AnswerQuestion, AskQuestion } from './questions.commands.js';
import { ListQuestions } from './questions.query.js';

@Controller()
export class QuestionsController extends CqrsController {
  @Route('POST /v1/questions')
  ask({ caller, body }: Input<'POST /v1/questions'>): Promise<Committed<Question>> {
    return this.commands.execute(new AskQuestion(caller, body));
  }

  @Route('GET /v1/questions')
  list({ query }: Input<'GET /v1/questions'>): Promise<Page<Question>> {
    return this.queries.execute(new ListQuestions(query));
  }

  @Route('POST /v1/questions/:id/answer')
  answer({ caller, id, body }: Input<'POST /v1/questions/:id/answer'>): Promise<Committed<Question>> {
    return this.commands.execute(new AnswerQuestion(caller, id, body.text));
  }
}
