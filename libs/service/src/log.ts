import { pino } from 'pino';

type Write = (details: object, message: string) => void;

export abstract class Log {
  abstract debug: Write;
  abstract info: Write;
  abstract warn: Write;
  abstract error: Write;
}

/** Logs go to stderr: one JSON object a line, or short lines for a person who is watching. */
export async function createLog(name: string, level: string, format: 'json' | 'text'): Promise<Log> {
  if (format === 'json') return pino<never>({ name, level }, pino.destination({ fd: 2, sync: true }));
  const { prettyFactory } = await import('pino-pretty');
  const pretty = prettyFactory({
    colorize: process.stderr.isTTY && !process.env.NO_COLOR,
    hideObject: true,
    translateTime: 'SYS:HH:MM:ss',
  });
  return pino<never>({ level, base: null }, { write: (line) => process.stderr.write(pretty(line)) });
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
