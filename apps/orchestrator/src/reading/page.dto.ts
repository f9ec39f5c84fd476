import { LIMITS } from '#contracts';
import type { Page } from '#contracts';
import { Matching, OneOf } from '../http/validation.js';

const DEFAULT_LIMIT = 100;

export class PageQuery {
  @Matching('optional', /^([1-9]\d{0,2}|1000)$/, `a whole number from 1 to ${LIMITS.pageItems}`)
  limit?: string;
  @Matching('optional', /^\d{1,15}$/, 'the "next" of an earlier page') after?: string;
  @OneOf('optional', ['asc', 'desc']) order?: 'asc' | 'desc';
}

export function rangeOf({ limit, after, order }: PageQuery): {
  limit: number;
  after?: number;
  descending: boolean;
} {
  return {
    limit: Number(limit ?? DEFAULT_LIMIT),
    after: after === undefined ? undefined : Number(after),
    descending: order === 'desc',
  };
}

/** A page of a short list that is known whole. With no `limit` it is all of it. */
export function pageFrom<Item>(all: Item[], query: PageQuery): Page<Item> {
  const { limit, after = 0, descending } = rangeOf(query);
  const end = query.limit === undefined ? all.length : after + limit;
  return {
    items: (descending ? all.toReversed() : all).slice(after, end),
    next: end < all.length ? String(end) : null,
  };
}
