import type { Socket } from 'node:net';
import { fileURLToPath } from 'node:url';

/**
 * A shell in the program's process group reads two lines from descriptor 3. If the worker dies, even by SIGKILL, a
 * read fails. Before the first line, the shell then stops all that the program has started. Before the second, it
 * kills only the group, and so spares a daemon that a finished command has left.
 */
const SCRIPT = `( (
  trap '' INT TERM
  if read -r _ <&3; then read -r _ <&3 && exit; else cd /; NODE_OPTIONS= "$1" "$2" $$; fi
  kill -KILL 0
) </dev/null >/dev/null 2>&1 & echo $! >&3 ); shift 2; exec "$@" 3<&-`;

const STOP_ORPHANS = fileURLToPath(new URL('stop-orphans.js', import.meta.url));

/** The arguments of a `/bin/sh` that becomes the program, and leaves a watcher beside it. */
export function withWatcher(argv: string[]): string[] {
  return ['-c', SCRIPT, 'hookline', process.execPath, STOP_ORPHANS, ...argv];
}

/** The worker's end of a watcher's descriptor 3. */
export class Watcher {
  pid?: number;

  constructor(private readonly socket: Socket) {
    socket.on('error', () => undefined).once('data', (line: Buffer) => (this.pid = Number(line.toString())));
  }

  get isAlive(): boolean {
    return this.socket.readable;
  }

  /** Says that the program has exited. The watcher ends when the program's output has closed too. */
  release(outputClosed: Promise<unknown>): void {
    this.socket.unref().write('\n');
    void outputClosed.then(() => this.socket.end('\n'));
  }
}
