import { Query, QueryHandler } from '@nestjs/cqrs';
import type { IQueryHandler } from '@nestjs/cqrs';
import type { PageQuery } from '#api';
import type { Page, Question } from '#contracts';
import { identityOf } from '#lifecycle';
import { READ_MODELS } from '#store';
import type { SessionRow } from '#store';
import { ReadModels } from '../reading/read-models.js';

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
