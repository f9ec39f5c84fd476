import {
  EVENT_TYPE,
  EVENT_TYPE_PATTERN,
  EVENT_TYPE_RULE,
  LABEL,
  LABEL_RULE,
  NAME,
  NAME_RULE,
} from '#contracts';

export interface Format {
  pattern: RegExp;
  /** Completes "it must be …" in an error, and describes the value in the OpenAPI document. */
  rule: string;
}

export const FORMATS = {
  name: { pattern: NAME, rule: NAME_RULE },
  label: { pattern: LABEL, rule: LABEL_RULE },
  eventType: { pattern: EVENT_TYPE, rule: EVENT_TYPE_RULE },
  typePattern: { pattern: EVENT_TYPE_PATTERN, rule: 'an event type, or a pattern such as task:*' },
  commit: { pattern: /^[\da-f]{7,64}$/i, rule: "at least 7 digits of a commit's hash" },
  page: { pattern: /^\d{1,15}$/, rule: 'the "next" of an earlier page' },
  time: {
    pattern:
      /^(19[7-9]\d|2\d{3})-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])[Tt]([01]\d|2[0-3])(:[0-5]\d){2}(\.\d+)?([Zz]|[+-]([01]\d|2[0-3]):[0-5]\d)$/,
    rule: 'an RFC 3339 time such as 2030-01-31T09:00:00Z',
  },
} satisfies Record<string, Format>;
