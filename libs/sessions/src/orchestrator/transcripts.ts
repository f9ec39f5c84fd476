import { Command, CommandHandler, Query, QueryHandler } from '@nestjs/cqrs';
import type { ICommandHandler, IQueryHandler } from '@nestjs/cqrs';
import { HooklineError, isUnfinished, streamName } from '#contracts';
import type { Fact } from '#contracts';
import { draft, EventStore } from '#engine/store';
import type { Page } from '../../../engine/src/api/views.js';
import { SOURCE } from '../../../engine/src/commands/decisions.js';
import type { Caller } from '../../../engine/src/http/caller.js';
import type { TranscriptPart } from '../api/routes.js';
import type { TranscriptEntry } from '../api/views.js';
import { readSession } from './read-session.js';

type Transcribed = Fact<'@session:transcribed', { entries: TranscriptEntry[] }>;

export class Transcribe extends Command<object> {
  constructor(
    readonly caller: Caller,
    readonly id: string,
    readonly body: TranscriptPart,
  ) {
    super();
  }
}

@CommandHandler(Transcribe)
class TranscribeHandler implements ICommandHandler<Transcribe> {
  constructor(private readonly store: EventStore) {}

  async execute({ caller: { scope }, id, body }: Transcribe): Promise<object> {
    if (scope?.sessionId !== id)
      throw new HooklineError('forbidden', "only a session's own token can add to its transcript");
    const { part, entries } = body;
    const fact: Transcribed = { type: '@session:transcribed', data: { entries } };
    const events = [draft(fact, { source: SOURCE, time: new Date().toISOString(), cause: scope.cause })];
    // The part's number is the stream's version, so a part that is sent twice is stored once.
    await this.store.append({ events, stream: { name: streamName('transcript', id), version: part } });
    return {};
  }
}

export class GetTranscript extends Query<Page<TranscriptEntry>> {
  constructor(
    readonly id: string,
    readonly after: number,
  ) {
    super();
  }
}

@QueryHandler(GetTranscript)
class GetTranscriptHandler implements IQueryHandler<GetTranscript> {
  constructor(private readonly store: EventStore) {}

  async execute({ id, after }: GetTranscript): Promise<Page<TranscriptEntry>> {
    // The session is read before its transcript, which is complete by the time that the session ends.
    const { session } = await readSession(this.store, id);
    const stream = streamName('transcript', session.sessionId);
    const parts = await this.store.readStreamAfter<Transcribed>(stream, after);
    const pruned =
      parts.length === 0 && !isUnfinished(session.status) && (await this.store.pruned.find(stream));
    if (pruned)
      return {
        items: [{ time: pruned.time, kind: 'note', text: 'This transcript was pruned.' }],
        next: null,
      };
    return {
      items: parts.flatMap(({ data }) => data.entries),
      next: isUnfinished(session.status) ? String(parts.at(-1)?.streamversion ?? after) : null,
    };
  }
}

export const TRANSCRIPT_HANDLERS = [TranscribeHandler, GetTranscriptHandler];
