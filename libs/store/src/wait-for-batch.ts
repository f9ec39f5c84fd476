const BUSY_BATCH = 6;
const LINGER_MS = 3;

/**
 * The pause before a batch, given the size of the last. Much of a statement's cost is the same for any size, so
 * under load it pays to let more arrive; work that comes alone never waits.
 */
export function waitForBatch(lastBatch: number): Promise<void> {
  return new Promise((resolve) =>
    lastBatch < BUSY_BATCH ? setImmediate(resolve) : setTimeout(resolve, LINGER_MS),
  );
}
