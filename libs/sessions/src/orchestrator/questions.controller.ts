import { Controller } from '@nestjs/common';
import type { Committed, Page } from '../../../engine/src/api/views.js';
import { CqrsController } from '../../../engine/src/http/cqrs-controller.js';
import { Route } from '../../../engine/src/http/route.js';
import type { Input } from '../../../engine/src/http/route.js';
import type { Question } from '../api/views.js';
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
