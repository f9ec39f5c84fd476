import { z } from 'zod';
import { canonicalType, EVENT_TYPE, EVENT_TYPE_RULE, isLifecycleType, isReserved } from '#contracts';
import { data, mapping, unlessTemplate, word } from '#contracts/fields';
import { defineAction } from '../action-definition.js';

const eventType = z
  .string()
  .regex(EVENT_TYPE, `must be ${EVENT_TYPE_RULE}`)
  .refine((type) => !isReserved(type), "is reserved for Hookline's own record; choose another prefix")
  .transform(canonicalType);

export const emitEvent = defineAction({
  type: 'emit_event',
  service: 'messenger',
  repeatable: true,
  isRecorded: true,
  fields: mapping({
    eventType: unlessTemplate(eventType),
    payload: data.optional(),
    subject: word.optional(),
  }),
  render: ({ eventType, payload = {}, subject }, renderer) => ({
    type: renderer.exact(eventType),
    data: renderer.data(payload),
    subject:
      subject === undefined ? renderer.text('{{event.subject}}') || undefined : renderer.exact(subject),
  }),
  warn: ({ eventType }) => {
    if (!isLifecycleType(eventType)) return undefined;
    return {
      field: 'eventType',
      message: `Hookline emits ${eventType} itself; emitting it too runs its hooks again, and changes nothing`,
    };
  },
});
