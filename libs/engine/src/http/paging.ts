import type { PageQuery } from '../api/query-parameters.js';
import type { Page } from '../api/views.js';

export type { PageQuery };

const DEFAULT_LIMIT = 100;

export function pageRangeOf({ limit, after, order }: PageQuery): {
  limit: number;
  after?: number;
  descending: boolean;
} {
  return {
    limit: limit ?? DEFAULT_LIMIT,
    after: after === undefined ? undefined : Number(after),
    descending: order === 'desc',
  };
}

export function pageFrom<Item>(all: Item[], query: PageQuery): Page<Item> {
  const { limit, after = 0, descending } = pageRangeOf(query);
  const end = query.limit === undefined ? all.length : after + limit;
  return {
    items: (descending ? all.toReversed() : all).slice(after, end),
    next: end < all.length ? String(end) : null,
  };
}
