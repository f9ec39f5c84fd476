import { Command, CommandHandler, Query, QueryHandler } from '@nestjs/cqrs';
import type { ICommandHandler, IQueryHandler } from '@nestjs/cqrs';
import { ATTENTION_STREAM, HooklineError } from '#contracts';
import type { Committed } from '../../../engine/src/api/views.js';
import { Decisions } from '../../../engine/src/commands/decisions.js';
import type { Caller } from '../../../engine/src/http/caller.js';
import { onlyMatch } from '../../../engine/src/http/id-prefixes.js';
import type { AttentionItem } from '../api/views.js';
import { dismiss } from '../attention-log.js';
import type { AttentionFact } from '../attention-log.js';
import { AttentionList } from './attention-list.js';

export class ListAttention extends Query<{ items: AttentionItem[] }> {}

@QueryHandler(ListAttention)
export class ListAttentionHandler implements IQueryHandler<ListAttention> {
  constructor(private readonly list: AttentionList) {}

  async execute(): Promise<{ items: AttentionItem[] }> {
    return { items: (await this.list.survey()).items };
  }
}

export class DismissAttention extends Command<Committed<AttentionItem>> {
  constructor(
    readonly caller: Caller,
    readonly id: string,
  ) {
    super();
  }
}

@CommandHandler(DismissAttention)
export class DismissAttentionHandler implements ICommandHandler<DismissAttention> {
  constructor(
    private readonly list: AttentionList,
    private readonly decisions: Decisions,
  ) {}

  async execute({ caller, id }: DismissAttention): Promise<Committed<AttentionItem>> {
    const { events, receipts } = await this.decisions.make<AttentionFact>(caller, {
      stream: () => ATTENTION_STREAM,
      decide: async () => [dismiss(await this.find(id))],
    });
    return { ...(events[0] as AttentionFact).data, events: receipts };
  }

  private async find(written: string): Promise<AttentionItem> {
    const items = (await this.list.survey()).items.filter(({ id }) => id.startsWith(written.toLowerCase()));
    const id = onlyMatch(
      written,
      'item',
      items.map((item) => item.id),
    );
    const item = items.find((each) => each.id === id);
    if (item) return item;
    throw new HooklineError(
      'not-found',
      `no item ${written} needs attention; "hookline attention list" shows those that do`,
    );
  }
}
