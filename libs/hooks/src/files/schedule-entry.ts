import { CronPattern } from 'croner';
import { z } from 'zod';
import { field } from '#actions';
import { isJsonObject, messageOf, nearest } from '#contracts';
import type { Schedule } from '#contracts';
import { CRON_OPTIONS, nextTimes } from '../schedule.js';

const { keyword, mapping, word } = field;

const FORM =
  "five fields (minute, hour, day, month, weekday), such as '0 2 * * *', or six with seconds first";

const cron = word
  .pipe(z.string().max(1000, 'is over the limit of 1000 characters'))
  .superRefine((value, context) => {
    try {
      const { pattern } = new CronPattern(value, undefined, CRON_OPTIONS);
      if (nextTimes({ cron: pattern, timezone: 'UTC' }, 0, 1).length === 0)
        context.addIssue('is never due, as it names no day that exists');
    } catch (error) {
      const cause = messageOf(error).replace('CronPattern: ', '');
      context.addIssue(
        / parts\b/.test(cause) ? `must have ${FORM}` : `is not valid (${cause}); it takes ${FORM}`,
      );
    }
  });

const timezone = word.superRefine((value, context) => {
  try {
    Intl.DateTimeFormat('en', { timeZone: value });
  } catch {
    const zones = Intl.supportedValuesOf('timeZone');
    const likely = nearest(value, zones) ?? zones.find((zone) => zone.endsWith(`/${value}`));
    context.addIssue(
      `cannot be "${value}"; ${likely ? `did you mean "${likely}"?` : 'name a time zone such as Europe/Berlin or UTC'}`,
    );
  }
});

export const scheduleEntry: z.ZodType<Schedule> = z
  .preprocess(
    (value) => (isJsonObject(value) ? value : { cron: value }),
    mapping({ cron, timezone: timezone.default('UTC'), missed: keyword(['once', 'skip']).default('once') }),
  )
  .meta({ type: ['object', 'string'] });
