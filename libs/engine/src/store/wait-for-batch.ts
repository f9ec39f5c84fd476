const BUSY_BATCH = 6;
const LINGER_MS = 3;

/** A statement has a large fixed cost, so under load it pays to wait for more work. A lone write never waits. */
export function waitForBatch(lastBatch: number): Promise<void> {
  return new Promise((resolve) =>
    lastBatch < BUSY_BATCH ? setImmediate(resolve) : setTimeout(resolve, LINGER_MS),
  );
}
