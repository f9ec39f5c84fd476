import {
  canonicalType,
  EVENT_TYPE,
  EVENT_TYPE_PATTERN,
  EVENT_TYPE_RULE,
  HooklineError,
  isJsonObject,
  isReserved,
  jsonBytes,
  KIB,
  LIMITS,
} from '#contracts';
import type { JsonObject } from '#contracts';
import type { EventFilter } from '#store';
import { Data, Label, Matching, OneOf, Time, validated } from '../http/validation.js';
import { PageQuery } from '../reading/page.dto.js';

export class EventBody {
  @Matching('required', EVENT_TYPE, EVENT_TYPE_RULE) type!: string;
  @Label('optional') id?: string;
  @Label('optional') subject?: string;
  @Data() data?: JsonObject;
  @OneOf('optional', ['1.0']) specversion?: '1.0';
  @Label('optional') source?: string;
  @Time() time?: string;
}

export type IncomingEvent = EventBody & { extensions: JsonObject };

const FIELDS = Object.keys(new EventBody());
/** Attributes that Hookline sets. An event forwarded from another deployment has them, and gets new ones. */
const OURS = [
  'position',
  'correlationid',
  'causationid',
  'executionid',
  'chaindepth',
  'stream',
  'streamversion',
  'user',
];

/** One event or a batch, in the short form or as CloudEvents. A fault in one refuses them all. */
export function readEvents(body: unknown): IncomingEvent[] {
  if (!Array.isArray(body)) return [readEvent(body, 'the event')];
  if (body.length > LIMITS.batchEvents)
    throw new HooklineError('too-large', `a batch is limited to ${LIMITS.batchEvents} events`);
  return body.map((entry, index) => readEvent(entry, `event ${index} of the batch`));
}

function readEvent(entry: unknown, where: string): IncomingEvent {
  // A CloudEvent may have attributes of its own: lower-case names with plain values.
  const isExtension = ([name, value]: [string, unknown]): boolean =>
    !FIELDS.includes(name) && /^[a-z0-9]+$/.test(name) && typeof value !== 'object';
  const attributes = isJsonObject(entry) && 'specversion' in entry ? Object.entries(entry) : undefined;
  const extensions = Object.fromEntries(
    attributes?.filter((pair) => isExtension(pair) && !OURS.includes(pair[0])) ?? [],
  );
  const event = validated(
    EventBody,
    attributes ? Object.fromEntries(attributes.filter((pair) => !isExtension(pair))) : entry,
    where,
  );

  if (attributes && jsonBytes(entry) > LIMITS.eventBytes) {
    throw new HooklineError('too-large', `${where} is over the limit of ${LIMITS.eventBytes / KIB} KiB`);
  }
  if (isReserved(event.type)) {
    throw new HooklineError(
      'reserved-type',
      `"${event.type}" is reserved for Hookline's own record; choose another prefix`,
    );
  }
  return Object.assign(event, { type: canonicalType(event.type), extensions });
}

const TypePattern = (): PropertyDecorator =>
  Matching('optional', EVENT_TYPE_PATTERN, 'an event type, or a pattern such as task:*');

export class StreamQuery {
  @TypePattern() type?: string;
  @Label('optional') subject?: string;
  @OneOf('optional', ['true', 'false']) records?: 'true' | 'false';
  @Matching('optional', /^\d{1,15}$/, 'a position') after?: string;
}

export class ListEventsQuery extends PageQuery {
  @TypePattern() type?: string;
  @Label('optional') subject?: string;
  @OneOf('optional', ['true', 'false']) records?: 'true' | 'false';
  @Label('optional') correlationId?: string;
}

export function filterOf({ type, subject, records }: StreamQuery): EventFilter {
  return { type: type && canonicalType(type), subject, records: records !== 'false' };
}
