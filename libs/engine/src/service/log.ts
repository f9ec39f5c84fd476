import { pino } from 'pino';
import type { DestinationStream } from 'pino';

type Write = (details: object, message: string) => void;

export abstract class Log {
  abstract debug: Write;
  abstract info: Write;
  abstract warn: Write;
  abstract error: Write;
}

type Format = 'json' | 'text';

export async function createLog(name: string, level: string, format: Format): Promise<Log> {
  return pino<never>(format === 'json' ? { name, level } : { level, base: null }, await logWriter(format));
}

export async function logWriter(format: Format): Promise<DestinationStream> {
  // A log on a full disk must not end the server. What could not be written goes out with the next line.
  if (format === 'json')
    return oneWriteEachTick(pino.destination({ fd: 2, sync: true }).on('error', () => undefined));
  const { prettyFactory } = await import('pino-pretty');
  const pretty = prettyFactory({
    colorize: process.stderr.isTTY && !process.env.NO_COLOR,
    hideObject: true,
    ignore: 'hostname',
    translateTime: 'SYS:HH:MM:ss',
  });
  return { write: (line) => process.stderr.write(pretty(line)) };
}

/** One commit may end many executions, and a write for each would wake the log's reader as often. */
function oneWriteEachTick(stream: DestinationStream): DestinationStream {
  let lines = '';
  const flush = (): void => {
    if (lines !== '') stream.write(lines);
    lines = '';
  };
  process.on('exit', flush);
  return {
    write: (line) => {
      if (lines === '') process.nextTick(flush);
      lines += line;
    },
  };
}

const REPEAT_AFTER_MS = 60_000;

/** For failures that recur while something is down: each distinct message is logged once a minute. */
export function throttled(log: Log): (message: string) => void {
  const recent = new Set<string>();
  return (message) => {
    if (recent.has(message)) return;
    recent.add(message);
    setTimeout(() => recent.delete(message), REPEAT_AFTER_MS).unref();
    log.warn({}, message);
  };
}
