import { fstatSync, writeFileSync } from 'node:fs';
import { hasCode, messageOf } from '#contracts';

let mayBeCutShort = true;

/** For output that is useless in part: a reader who closes the pipe early then fails the command. */
export function requireWholeOutput(): void {
  mayBeCutShort = false;
}

export function failOnLostOutput(): void {
  // A message that stderr does not take has nowhere else to go.
  process.stderr.on('error', () => undefined);
  process.stdout.on('error', (error) => {
    // `hookline events | head` closes the pipe early, which is no failure.
    if (mayBeCutShort && hasCode(error, 'EPIPE')) process.exit();
    process.stderr.write(`error: cannot write to stdout: ${messageOf(error)}\n`);
    process.exit(1);
  });
  // Node's stream for a file drops the rest of a write that a full disk cuts short, and reports no error.
  if (fstatSync(process.stdout.fd).isFile()) process.stdout._write = writeWhole;
}

export async function flushOutput(): Promise<void> {
  for (const stream of [process.stdout, process.stderr])
    if (stream.writableLength > 0) await new Promise((resolve) => stream.write('', resolve));
  await new Promise(setImmediate);
}

function writeWhole(chunk: Buffer, _encoding: string, done: (error?: Error) => void): void {
  try {
    writeFileSync(process.stdout.fd, chunk);
  } catch (error) {
    done(error as Error);
    return;
  }
  done();
}
