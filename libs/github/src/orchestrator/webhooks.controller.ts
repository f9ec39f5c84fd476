import { Controller, Headers } from '@nestjs/common';
import type { Receipt } from '../../../engine/src/api/views.js';
import { CqrsController } from '../../../engine/src/http/cqrs-controller.js';
import { Route } from '../../../engine/src/http/route.js';
import type { Input } from '../../../engine/src/http/route.js';
import { ReceiveDelivery } from './webhooks.commands.js';

@Controller()
export class WebhooksController extends CqrsController {
  @Route('POST /v1/webhooks/github')
  github(
    { body }: Input<'POST /v1/webhooks/github'>,
    @Headers('x-hub-signature-256') signature = '',
    @Headers('x-github-event') name = '',
    @Headers('x-github-delivery') id = '',
  ): Promise<Receipt> {
    const bytes = Buffer.isBuffer(body) ? body : Buffer.alloc(0);
    return this.commands.execute(new ReceiveDelivery({ id, name, bytes }, signature));
  }
}
