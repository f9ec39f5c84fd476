import { LIMITS } from '#contracts';
import type { Page } from '#engine/api';
import type { ListQuery } from './routes.js';

/** Reads a list page by page, up to `most` items. `more` says whether some were left. */
export async function collect<Item>(
  list: (page: ListQuery) => Promise<Page<Item>>,
  most = Infinity,
): Promise<{ items: Item[]; more: boolean }> {
  const items: Item[] = [];
  let after: string | undefined;
  do {
    const page = await list({ after, limit: Math.min(most - items.length, LIMITS.pageItems) });
    items.push(...page.items);
    after = page.next ?? undefined;
  } while (after !== undefined && items.length < most);
  return { items, more: after !== undefined };
}
