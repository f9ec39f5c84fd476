import { fstatSync, writeFileSync } from 'node:fs';
import { hasCode, messageOf } from '#contracts';

let mayBeCutShort = true;

/** For output that is of no use in part, so that a reader who closes the pipe early fails the command too. */
export function requireWholeOutput(): void {
  mayBeCutShort = false;
}

/** Ends the command with a message and a failing exit code if stdout does not take all that is written to it. */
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

/** Resolves when stdout and stderr have taken all, and any failure has been handled. */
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
