import type { Socket } from 'node:net';
import { fileURLToPath } from 'node:url';
import { watchLifeline } from '#workspace';

/**
 * A shell in the program's process group reads two lines from the worker. If the worker dies before the first, the shell
 * stops all that the program has started. Before the second, it kills only the group, and so spares a daemon that a
 * finished command has left.
 */
const WATCH = watchLifeline({
  onCut: 'cd /; NODE_OPTIONS= NODE_CHANNEL_FD= "$1" "$2" $$; kill -KILL 0',
  onRelease: 'read -r _ <&3 || kill -KILL 0',
});
const SCRIPT = `( ${WATCH} echo $! >&3 ); shift 2; exec "$@" 3<&-`;

const STOP_ORPHANS = fileURLToPath(new URL('stop-orphans.js', import.meta.url));

export function withWatcher(argv: string[]): string[] {
  return ['-c', SCRIPT, 'hookline', process.execPath, STOP_ORPHANS, ...argv];
}

export class Watcher {
  pid?: number;

  constructor(private readonly socket: Socket) {
    socket.on('error', () => undefined).once('data', (line: Buffer) => (this.pid = Number(line.toString())));
  }

  get isAlive(): boolean {
    return this.socket.readable;
  }

  /** Call when the program has exited. The watcher ends when the program's output has closed too. */
  release(outputClosed: Promise<unknown>): void {
    this.socket.unref().write('\n');
    void outputClosed.then(() => this.socket.end('\n'));
  }
}
