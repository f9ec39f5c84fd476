import { Module } from '@nestjs/common';
import { ReceiveDeliveryHandler } from './webhooks.commands.js';
import { WebhooksController } from './webhooks.controller.js';

@Module({
  controllers: [WebhooksController],
  providers: [ReceiveDeliveryHandler],
})
export class WebhooksModule {}
