import { Query, QueryHandler } from '@nestjs/cqrs';
import type { IQueryHandler } from '@nestjs/cqrs';
import { READ_MODELS } from '#engine/store';
import type { SessionRow } from '#engine/store';
import type { PageQuery } from '../../../engine/src/api/query-parameters.js';
import type { Page } from '../../../engine/src/api/views.js';
import { ReadModels } from '../../../engine/src/http/read-models.js';
import type { Question } from '../api/views.js';
import { identityOf } from '../session-facts.js';

export class ListQuestions extends Query<Page<Question>> {
  constructor(readonly query: PageQuery) {
    super();
  }
}

@QueryHandler(ListQuestions)
export class ListQuestionsHandler implements IQueryHandler<ListQuestions> {
  constructor(private readonly models: ReadModels) {}

  async execute({ query }: ListQuestions): Promise<Page<Question>> {
    await this.models.catchUp();
    const { items, next } = await this.models.page(READ_MODELS.sessions, query, { is_asking: true });
    return { items: questionsIn(items), next };
  }
}

export function questionsIn(rows: SessionRow[]): Question[] {
  return rows.flatMap(({ state: { session } }) =>
    session.question ? { ...session.question, ...identityOf(session) } : [],
  );
}
