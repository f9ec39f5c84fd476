import type { Offer } from '#contracts';

/** One that was handed out and not claimed by then is handed out again. */
const CLAIM_MS = 3000;

/** The offers that workers fetch over HTTP, since they are not on the bus. */
export class Counter {
  /** For each offer, when it may next be handed out. */
  private readonly queues = new Map<string, Map<Offer, number>>();

  add(queue: string, offer: Offer): void {
    this.queues.set(queue, (this.queues.get(queue) ?? new Map<Offer, number>()).set(offer, 0));
  }

  remove(queue: string, offer: Offer): void {
    const offers = this.queues.get(queue);
    if (offers?.delete(offer) && offers.size === 0) this.queues.delete(queue);
  }

  handOut(queue: string, most: number): Offer[] {
    const [offers, now] = [this.queues.get(queue), Date.now()];
    const handed: Offer[] = [];
    for (const [offer, from] of offers ?? []) {
      if (handed.length === most) break;
      if (from > now) continue;
      offers?.set(offer, now + CLAIM_MS);
      handed.push(offer);
    }
    return handed;
  }
}
