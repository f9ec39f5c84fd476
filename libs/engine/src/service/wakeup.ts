import { addAbortListener } from 'node:events';

export class Wakeup {
  private isDue = false;
  private endWait?: () => void;

  constructor(private readonly signal: AbortSignal) {}

  readonly wake = (): void => {
    this.isDue = true;
    this.endWait?.();
  };

  async wait(longestMs?: number): Promise<void> {
    if (!this.isDue && !this.signal.aborted) {
      const timer = longestMs === undefined ? undefined : setTimeout(this.wake, longestMs);
      const stopping = addAbortListener(this.signal, this.wake);
      await new Promise<void>((resolve) => (this.endWait = resolve));
      clearTimeout(timer);
      stopping[Symbol.dispose]();
    }
    this.isDue = false;
  }
}
