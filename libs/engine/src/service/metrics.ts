import { collectDefaultMetrics, Counter, exponentialBuckets, Gauge, Histogram, Registry } from 'prom-client';

/** From a millisecond to over an hour, since an action may be a function call or an agent's whole session. */
const BUCKETS = exponentialBuckets(0.001, 4, 12);

type Reading<Name extends string> = [labelValue: string, values: Record<Name, number>];

export class Metrics {
  private readonly registry = new Registry();
  readonly contentType = this.registry.contentType;
  private wasScraped = false;

  counter<Label extends string>(name: string, help: string, labelNames: Label[]): Counter<Label> {
    return new Counter({ ...this.described(`${name}_total`, help), labelNames });
  }

  seconds<Label extends string>(name: string, help: string, labelNames: Label[]): Histogram<Label> {
    const description = this.described(`${name}_seconds`, help);
    const shared = this.registry.getSingleMetric<Label>(description.name);
    return shared instanceof Histogram
      ? shared
      : new Histogram({ ...description, labelNames, buckets: BUCKETS });
  }

  /**
   * One gauge, `LABEL_NAME`, for each of `helps`. `read` runs once at each scrape for all of them. When it fails they
   * are absent, and the other metrics are still served.
   */
  gauges<Name extends string>(
    label: string,
    helps: Record<Name, string>,
    read: () => Promise<Reading<NoInfer<Name>>[]>,
  ): void {
    let reading: Promise<Reading<Name>[]> | undefined;
    for (const [name, help] of Object.entries(helps) as [Name, string][]) {
      new Gauge({
        ...this.described(`${label}_${name}`, help),
        labelNames: [label],
        async collect() {
          reading ??= read().finally(() => (reading = undefined));
          const readings = await reading.catch(() => []);
          this.reset();
          for (const [key, values] of readings) this.set({ [label]: key }, values[name]);
        },
      });
    }
  }

  scrape(): Promise<string> {
    // The default metrics sample the event loop all the time, which a laptop that nobody scrapes should not pay for.
    if (!this.wasScraped) collectDefaultMetrics({ register: this.registry });
    this.wasScraped = true;
    return this.registry.metrics();
  }

  private described(name: string, help: string): { name: string; help: string; registers: Registry[] } {
    return { name: `hookline_${name}`, help, registers: [this.registry] };
  }
}
