import { Module } from '@nestjs/common';
import { ReadingModule } from '../../../engine/src/http/reading.module.js';
import { ReceiveDeliveryHandler } from './webhooks.commands.js';
import { WebhooksController } from './webhooks.controller.js';

@Module({
  imports: [ReadingModule],
  controllers: [WebhooksController],
  providers: [ReceiveDeliveryHandler],
})
export class WebhooksModule {}
