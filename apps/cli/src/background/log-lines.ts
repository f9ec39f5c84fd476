import { parseJsonObject } from '#contracts';
import { when } from '../output/layout.js';
import { paint, plain } from '../output/output.js';

/** pino's format. A line that is not JSON, such as part of a crash's stack, has only a `msg`. */
export interface LogEntry {
  msg: string;
  level?: number;
  time?: number;
  name?: string;
}

const WARN = 40;
const ERROR = 50;

export function entryOf(line: string): LogEntry {
  const entry = parseJsonObject(line);
  return typeof entry?.msg === 'string' ? { ...entry, msg: entry.msg } : { msg: line };
}

export function isTrouble({ level = ERROR }: LogEntry): boolean {
  return level >= WARN;
}

export function describeEntry({ msg, level = 0, time, name }: LogEntry): string {
  const mark = level >= ERROR ? paint.red('error:') : level >= WARN && paint.yellow('warning:');
  const stamp = time !== undefined && paint.dim(when(new Date(time).toISOString()));
  return [stamp, name !== 'hookline' && name && `${name}:`, mark, plain(msg)].filter(Boolean).join(' ');
}
