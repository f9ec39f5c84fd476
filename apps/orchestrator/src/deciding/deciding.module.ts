import { Module } from '@nestjs/common';
import { BoardDecisions } from './board-decisions.js';
import { Boards } from './boards.js';
import { Decisions } from './decisions.js';
import { DefinitionsInForce } from './definitions-in-force.js';
import { Reruns } from './reruns.js';
import { StreamVersions } from './stream-versions.js';
import { Streams } from './streams.js';
import { Supervisor } from './supervisor.js';

/** What every command needs: streams to read, the definitions in force, and a way to append a decision. */
@Module({
  providers: [
    BoardDecisions,
    Boards,
    Decisions,
    DefinitionsInForce,
    Reruns,
    Streams,
    StreamVersions,
    Supervisor,
  ],
  exports: [BoardDecisions, Boards, Decisions, DefinitionsInForce, Reruns, Streams, Supervisor],
})
export class DecidingModule {}
