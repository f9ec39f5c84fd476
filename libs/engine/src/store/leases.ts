import type { Database } from './database.js';

/** No other process can take an embedded store's leases, and a start ends those of the last. */
const LEASE_SECONDS = { shared: 6, embedded: 180 };

export interface Lease {
  name: string;
  /** Every write of the leader checks the epoch, so a leader that was frozen and replaced can write nothing. */
  epoch: number;
  position: number;
}

export class Leases {
  private readonly kept = new Map<Lease, () => void>();
  private readonly consumers: string;
  private readonly seconds: number;
  private renewing?: NodeJS.Timeout;

  constructor(private readonly database: Database) {
    this.consumers = `${database.schema}.consumers`;
    this.seconds = LEASE_SECONDS[database.isEmbedded ? 'embedded' : 'shared'];
  }

  async take(name: string, holder: string): Promise<Lease | undefined> {
    const [won] = await this.database.rows<{ epoch: number; position: string }>(
      `insert into ${this.consumers} as c values ($1, $2, 1, now() + make_interval(secs => $3))
       on conflict (name) do update set holder = $2, epoch = c.epoch + 1, expires_at = excluded.expires_at
       where c.holder = $2 or c.expires_at < now()
       returning epoch, position`,
      [name, holder, this.seconds],
    );
    return won && { name, epoch: won.epoch, position: Number(won.position) };
  }

  keep(lease: Lease, onLost: () => void): () => void {
    this.kept.set(lease, onLost);
    this.renewing ??= setInterval(
      () => {
        const all = [...this.kept];
        // One statement is cheaper, but on PostgreSQL it would hold each lease's row while it waited for another's.
        for (const some of this.database.isEmbedded ? [all] : all.map((one) => [one])) void this.renew(some);
      },
      (this.seconds * 1000) / 3,
    );
    return () => {
      this.kept.delete(lease);
      if (this.kept.size > 0) return;
      clearInterval(this.renewing);
      this.renewing = undefined;
    };
  }

  async giveUp(name: string, holder: string): Promise<void> {
    await this.database.rows(
      `update ${this.consumers} set expires_at = '-infinity' where name = $1 and holder = $2`,
      [name, holder],
    );
  }

  private async renew(kept: [Lease, onLost: () => void][]): Promise<void> {
    const renewed = await this.database
      .rows<{ name: string }>(
        `update ${this.consumers} set expires_at = now() + make_interval(secs => $3)
         where (name, epoch) in (select * from unnest($1::text[], $2::integer[])) returning name`,
        [kept.map(([{ name }]) => name), kept.map(([{ epoch }]) => epoch), this.seconds],
      )
      .catch(() => []);
    for (const [{ name }, onLost] of kept) if (!renewed.some((row) => row.name === name)) onLost();
  }
}
