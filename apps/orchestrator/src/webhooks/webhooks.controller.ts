import { Body, Controller, Headers, Post } from '@nestjs/common';
import { ApiBody, ApiSecurity } from '@nestjs/swagger';
import type { Receipt } from '#contracts';
import { receipt } from '#contracts/views';
import { Allow } from '../access/access.guard.js';
import { CqrsController } from '../http/cqrs-controller.js';
import { WEBHOOKS } from '../http/json-body.js';
import { Answers } from '../http/openapi.js';
import { ReceiveDelivery } from './webhooks.commands.js';

@Controller(WEBHOOKS)
export class WebhooksController extends CqrsController {
  @Post('github')
  @Allow('signed')
  @ApiSecurity({})
  @ApiBody({ schema: { type: 'object' } })
  @Answers(202, receipt, "Take a delivery from GitHub, which is signed with the webhook's secret")
  github(
    @Body() body: unknown,
    @Headers('x-hub-signature-256') signature = '',
    @Headers('x-github-event') name = '',
    @Headers('x-github-delivery') id = '',
  ): Promise<Receipt> {
    const bytes = Buffer.isBuffer(body) ? body : Buffer.alloc(0);
    return this.commands.execute(new ReceiveDelivery({ id, name, bytes }, signature));
  }
}
