// A NestJS microservice on Hookline's events. Its handlers share one durable listener.
import { Controller, Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { EventPattern, Payload } from '@nestjs/microservices';
import type { EventOf } from 'hookline';
import { HooklineServer } from 'hookline/nestjs';

@Controller()
class ReleaseNotes {
  @EventPattern('task:completed')
  add(@Payload() { data }: EventOf<'task:completed'>): void {
    // An outside program may emit this type too, with an id and no task.
    const { task, taskId } = data as Partial<typeof data>;
    console.log(`- ${task?.title ?? taskId}`);
  }

  @EventPattern('chain:completed')
  finish(@Payload() { data }: EventOf<'chain:completed'>): void {
    console.log(`That completes ${data.chain.title}.`);
  }
}

@Module({ controllers: [ReleaseNotes] })
class AppModule {}

const strategy = new HooklineServer({ name: 'release-notes', from: 'beginning' });
const app = await NestFactory.createMicroservice(AppModule, { strategy });
await app.enableShutdownHooks().listen();
