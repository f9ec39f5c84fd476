import { isatty } from 'node:tty';
import { stripVTControlCharacters } from 'node:util';
import picocolors from 'picocolors';

// `isTTY` is undefined for a pipe, and picocolors would then decide by itself: it colours whenever `CI` is set.
const isTerminal = isatty(process.stdout.fd) && process.env.TERM !== 'dumb';
const isColourForced = ![undefined, '', '0'].includes(process.env.FORCE_COLOR);
export const paint = picocolors.createColors((isTerminal || isColourForced) && !process.env.NO_COLOR);

export class Output {
  readonly isLive: boolean;

  constructor(readonly json: boolean) {
    this.isLive = isTerminal && !json;
  }

  result(value: unknown, describe: () => string): void {
    process.stdout.write(`${this.json ? JSON.stringify(value) : describe()}\n`);
  }

  text(text: string): void {
    if (!this.json) process.stdout.write(`${text}\n`);
  }

  note(text: string): void {
    process.stderr.write(`${text}\n`);
  }
}

/** What a command, an agent or an event's sender wrote must not be able to drive the terminal. */
export function plain(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/\r\n?/g, '\n')
    .replace(/[^\P{Cc}\n\t]/gu, '�');
}
