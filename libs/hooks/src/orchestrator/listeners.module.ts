import { Module } from '@nestjs/common';
import { EventStore, Listeners } from '#engine/store';
import { ListenersController } from './listeners.controller.js';
import { WorkController } from './work.controller.js';

@Module({
  controllers: [ListenersController, WorkController],
  providers: [
    { provide: Listeners, inject: [EventStore], useFactory: (store: EventStore) => new Listeners(store) },
  ],
  exports: [Listeners],
})
export class ListenersModule {}
