import type { Output } from './output.js';

const LOG_EVERY_MS = 2000;

export function progress(
  output: Output,
  doing: string,
): { show: (position: number, head: number) => void; end: () => void } {
  const isLive = output.isLive && process.stderr.isTTY;
  let shownAt = Date.now();
  return {
    show: (position, head) => {
      const line = `${doing}: ${position} of ${head} events (${Math.floor((100 * position) / Math.max(head, 1))}%)`;
      if (isLive) process.stderr.write(`\r${line}`);
      if (isLive || Date.now() - shownAt < LOG_EVERY_MS) return;
      shownAt = Date.now();
      output.note(line);
    },
    end: () => {
      if (isLive) process.stderr.write('\r\x1b[K');
    },
  };
}
