import { canonicalType, HooklineError, isJsonObject, isReserved, LIMITS } from '#contracts';
import type { JsonObject } from '#contracts';
import { checkedJson, requireEventSize } from '#engine/http';
import { eventBody } from '../api/event-routes.js';
import type { EventBody } from '../api/event-routes.js';

export type IncomingEvent = EventBody & { extensions: JsonObject };

const FIELDS = Object.keys(eventBody.shape);
/** Attributes that Hookline sets. An event forwarded from another deployment has them, and gets new ones. */
const OWN_ATTRIBUTES = [
  'position',
  'correlationid',
  'causationid',
  'executionid',
  'chaindepth',
  'stream',
  'streamversion',
  'user',
];

export function readEvents(body: unknown): IncomingEvent[] {
  if (!Array.isArray(body)) return [readEvent(body, 'the event')];
  if (body.length > LIMITS.batchEvents)
    throw new HooklineError('too-large', `a batch is limited to ${LIMITS.batchEvents} events`);
  return body.map((entry, index) => readEvent(entry, `event ${index} of the batch`));
}

function readEvent(entry: unknown, where: string): IncomingEvent {
  requireEventSize(entry, where);
  // A CloudEvent may have attributes of its own: lower-case names with plain values.
  const isExtension = ([name, value]: [string, unknown]): boolean =>
    !FIELDS.includes(name) && /^[a-z0-9]+$/.test(name) && typeof value !== 'object';
  const attributes = isJsonObject(entry) && 'specversion' in entry ? Object.entries(entry) : undefined;
  const extensions = Object.fromEntries(
    attributes?.filter((pair) => isExtension(pair) && !OWN_ATTRIBUTES.includes(pair[0])) ?? [],
  );
  const event = checkedJson(
    eventBody,
    attributes ? Object.fromEntries(attributes.filter((pair) => !isExtension(pair))) : entry,
    where,
  );

  if (isReserved(event.type)) {
    throw new HooklineError(
      'reserved-type',
      `"${event.type}" is reserved for Hookline's own record; choose another prefix`,
    );
  }
  return Object.assign(event, { type: canonicalType(event.type), extensions });
}
