import { collectDefaultMetrics, Counter, exponentialBuckets, Gauge, Histogram, Registry } from 'prom-client';

/** From a millisecond to over an hour, since an action may be a function call or an agent's whole session. */
const BUCKETS = exponentialBuckets(0.001, 4, 12);

type Reading = [label: string, value: number];

/** One process's Prometheus metrics. */
export class Metrics {
  private readonly registry = new Registry();
  readonly contentType = this.registry.contentType;
  private wasScraped = false;

  counter<Label extends string>(name: string, help: string, labelNames: Label[]): Counter<Label> {
    return new Counter({ ...this.described(`${name}_total`, help), labelNames });
  }

  /** Services that share a process share a histogram of one name. */
  seconds<Label extends string>(name: string, help: string, labelNames: Label[]): Histogram<Label> {
    const description = this.described(`${name}_seconds`, help);
    const shared = this.registry.getSingleMetric<Label>(description.name);
    return shared instanceof Histogram
      ? shared
      : new Histogram({ ...description, labelNames, buckets: BUCKETS });
  }

  /** `read` runs at each scrape. When it fails the gauge is absent, and the other metrics are still served. */
  gauge(name: string, help: string, label: string, read: () => Promise<Reading[]>): void {
    new Gauge({
      ...this.described(name, help),
      labelNames: [label],
      async collect() {
        const readings = await read().catch(() => []);
        this.reset();
        for (const [key, value] of readings) this.set({ [label]: key }, value);
      },
    });
  }

  scrape(): Promise<string> {
    // These sample the event loop all the time, which a laptop that nobody scrapes should not pay for.
    if (!this.wasScraped) collectDefaultMetrics({ register: this.registry });
    this.wasScraped = true;
    return this.registry.metrics();
  }

  private described(name: string, help: string): { name: string; help: string; registers: Registry[] } {
    return { name: `hookline_${name}`, help, registers: [this.registry] };
  }
}
