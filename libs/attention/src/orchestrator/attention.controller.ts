import { Controller } from '@nestjs/common';
import type { Committed } from '../../../engine/src/api/views.js';
import { CqrsController } from '../../../engine/src/http/cqrs-controller.js';
import { Route } from '../../../engine/src/http/route.js';
import type { Input } from '../../../engine/src/http/route.js';
import type { AttentionItem } from '../api/views.js';
import { DismissAttention, ListAttention } from './attention.handlers.js';

@Controller()
export class AttentionController extends CqrsController {
  @Route('GET /v1/attention')
  list(): Promise<{ items: AttentionItem[] }> {
    return this.queries.execute(new ListAttention());
  }

  @Route('POST /v1/attention/:id/dismiss')
  dismiss({ caller, id }: Input<'POST /v1/attention/:id/dismiss'>): Promise<Committed<AttentionItem>> {
    return this.commands.execute(new DismissAttention(caller, id));
  }
}
