import { InvalidArgumentError } from 'commander';
import type { Command } from 'commander';
import parseDuration from 'parse-duration';
import { wholeNumber } from './command.js';

export function withRange(command: Command): Command {
  return command
    .option(
      '--since <time>',
      'from a time (2030-01-31, 2030-01-31T09:00Z), or from how long ago (7d, 2h)',
      moment,
    )
    .option('--until <time>', 'up to a time, given in the same way', moment)
    .option('--from <position>', 'from a position in the history', wholeNumber(0, Number.MAX_SAFE_INTEGER))
    .option('--type <pattern>', 'only one type, or a pattern such as "task:*"')
    .option('--subject <subject>', 'only events about one subject');
}

/** A time with no zone is local, and so is a date alone. */
export function moment(given: string): string {
  const text = given.trim();
  const ago = /^(\d+(\.\d+)? ?[a-z]+ ?)+$/i.test(text) ? parseDuration(text) : null;
  const stamp = /^\d{4}-\d\d-\d\d/.test(text) ? Date.parse(text.length === 10 ? `${text}T00:00` : text) : NaN;
  const time = ago === null ? stamp : Math.max(Date.now() - ago, 0);
  if (Number.isNaN(time))
    throw new InvalidArgumentError('It must be a time such as 2030-01-31T09:00Z, or a span such as 7d.');
  return new Date(time).toISOString();
}
