const STEP_MS = 250;
/** A step that ends later than this spanned a sleep of the machine or a stop of the process. */
const LATE_MS = 1000;

/** A timeout that counts only the time for which this process was awake. It waits in short steps to see the gaps. */
export class AwakeTimer {
  private step?: NodeJS.Timeout;

  constructor(
    private readonly duration: number,
    private readonly onExpiry: () => void,
  ) {
    this.wait(duration);
  }

  restart(): void {
    if (this.step === undefined) return;
    this.clear();
    this.wait(this.duration);
  }

  clear(): void {
    clearTimeout(this.step);
    this.step = undefined;
  }

  private wait(left: number): void {
    const [length, start] = [Math.min(left, STEP_MS), performance.now()];
    this.step = setTimeout(() => {
      const elapsed = performance.now() - start;
      const rest = elapsed > length + LATE_MS ? left - length / 2 : left - Math.max(elapsed, length);
      if (rest >= 1) {
        this.wait(rest);
        return;
      }
      this.step = undefined;
      this.onExpiry();
    }, length);
  }
}
