import { LIMITS } from '#contracts';

/** Leaves room in a request for the JSON around the items. */
const BATCH_BYTES = LIMITS.requestBytes / 2;

/** Splits items, in their order, into lists that each fit one request. */
export function batchesOf<Item>(items: Item[]): Item[][] {
  const batches: Item[][] = [];
  let bytes = 0;
  for (const item of items) {
    const size = Buffer.byteLength(JSON.stringify(item));
    const open = batches.at(-1);
    if (open && open.length < LIMITS.batchEvents && bytes + size <= BATCH_BYTES) {
      open.push(item);
      bytes += size;
    } else {
      batches.push([item]);
      bytes = size;
    }
  }
  return batches;
}
