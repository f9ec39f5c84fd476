import type { Part } from '#engine/http';
import { EventHandlers } from './event-handlers.js';
import { EventStreams } from './event-streams.js';
import { HistoryHandlers } from './history-handlers.js';
import { Ingest } from './ingest.js';
import { Replays } from './replays.js';
import { ExecutionStatistics } from './statistics.js';
import { Traces } from './traces.js';

export const HISTORY_PART: Part = {
  handlers: [EventHandlers, HistoryHandlers],
  providers: [EventStreams, ExecutionStatistics, Replays, Traces],
  background: [Ingest],
};
