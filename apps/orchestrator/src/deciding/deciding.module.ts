import { Module } from '@nestjs/common';
import { Decisions } from './decisions.js';
import { DefinitionsInForce } from './definitions-in-force.js';
import { Reruns } from './reruns.js';
import { Streams } from './streams.js';
import { Supervisor } from './supervisor.js';

/** What every command needs: streams to read, the definitions in force, and a way to append a decision. */
@Module({
  providers: [Decisions, DefinitionsInForce, Reruns, Streams, Supervisor],
  exports: [Decisions, DefinitionsInForce, Reruns, Streams, Supervisor],
})
export class DecidingModule {}
