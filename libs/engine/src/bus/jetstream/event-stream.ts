import { nanos, NatsError } from 'nats';
import type { JetStreamManager, PeerInfo, StreamInfo } from 'nats';
import { hasCode, messageOf, MIB } from '#contracts';
import type { NatsOptions } from '../bus.js';

const WEEK_MS = 7 * 24 * 3_600_000;
const DEFAULT_MAX_BYTES = 1024 * MIB;
/** A stream's leader hears from each replica every second. */
const REPLICA_SILENT_MS = 5000;

/** JetStream's codes for a cluster that lacks a leader or nodes: no peers, unavailable, no resources, stream offline. */
const OUT_OF_ORDER = [10_005, 10_008, 10_023, 10_118];
/** JetStream's codes for an account or a server with too little storage. */
const NO_ROOM = [10_002, 10_047, 10_122];
const NO_CLUSTER = 10_074;

/** Every call here must work on NATS 2.9. */
export class EventStream {
  readonly name: string;
  private creating?: Promise<StreamInfo>;

  constructor(
    private readonly manager: JetStreamManager,
    private readonly namespace: string,
    private readonly options: Pick<NatsOptions, 'replicas' | 'maxBytes'>,
  ) {
    this.name = `${namespace}_events`;
  }

  info(): Promise<StreamInfo> {
    return this.manager.streams.info(this.name);
  }

  ensure(): Promise<StreamInfo> {
    return (this.creating ??= this.info()
      .catch((error: unknown) => {
        if (!hasCode(error, '404')) throw error;
        return this.create();
      })
      .finally(() => (this.creating = undefined)));
  }

  /** Gives the stream the replicas and the size that are set. All else is left as its operator has tuned it. */
  async configure(): Promise<StreamInfo> {
    const { streams } = this.manager;
    const { replicas, maxBytes } = this.options;
    let info = await this.ensure();
    if (maxBytes !== undefined && info.config.max_bytes !== maxBytes)
      info = await streams.update(this.name, { max_bytes: maxBytes });
    if (replicas !== undefined && info.config.num_replicas !== replicas) {
      // A single server refuses to create such a stream, but would take the update and keep one copy.
      if (replicas > 1 && info.cluster?.name === undefined) throw new Error(NEEDS_CLUSTER);
      // NATS gives the stream's durable consumers the same replicas.
      info = await streams.update(this.name, { num_replicas: replicas });
    }
    return info;
  }

  private async create(): Promise<StreamInfo> {
    const { replicas = 1, maxBytes } = this.options;
    return this.manager.streams.add({
      name: this.name,
      subjects: [`${this.namespace}.events.>`],
      max_age: nanos(WEEK_MS),
      max_bytes: maxBytes ?? (await this.defaultMaxBytes(replicas)),
      num_replicas: replicas,
    });
  }

  /** All copies together take at most half of the account's storage. A limit of 0 or -1 is none. */
  private async defaultMaxBytes(replicas: number): Promise<number> {
    const account = await this.manager.getAccountInfo();
    const { limits } =
      Object.entries(account.tiers ?? {}).find(([tier]) => tier === `R${replicas}`)?.[1] ?? account;
    const bounds = [DEFAULT_MAX_BYTES, limits.max_storage / replicas / 2, limits.storage_max_stream_bytes];
    return Math.floor(Math.min(...bounds.filter((bytes) => bytes > 0)));
  }
}

const NEEDS_CLUSTER = 'this server is in no cluster, so HOOKLINE_NATS_REPLICAS must be 1';

export function isTemporary(error: unknown): boolean {
  return hasCode(error, 'TIMEOUT', 'DISCONNECT') || OUT_OF_ORDER.includes(apiCodeOf(error));
}

export function jetStreamCause(error: unknown): string {
  const code = apiCodeOf(error);
  if (hasCode(error, 'TIMEOUT', 'DISCONNECT')) return 'JetStream does not answer';
  if (code === NO_CLUSTER) return NEEDS_CLUSTER;
  if (code === 0)
    return hasCode(error, '503') ? 'JetStream is off; start nats-server with -js' : messageOf(error);
  const { description } = (error as NatsError).api_error ?? {};
  return `${description}${NO_ROOM.includes(code) ? '; set HOOKLINE_NATS_MAX_BYTES to what the account has room for' : ''}`;
}

export function lostReplicas({ cluster }: StreamInfo): string[] {
  // `active` is the time since a replica was heard, or 0 if this leader has never heard it.
  const isLost = ({ offline, current, active }: PeerInfo): boolean =>
    offline || active > nanos(REPLICA_SILENT_MS) || (active === 0 && !current);
  return (cluster?.replicas ?? []).filter(isLost).map(({ name }) => name);
}

function apiCodeOf(error: unknown): number {
  return (error instanceof NatsError && error.api_error?.err_code) || 0;
}
