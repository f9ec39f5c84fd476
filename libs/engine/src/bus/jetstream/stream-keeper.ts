import { hasCode } from '#contracts';
import { cannotUseNats } from './connection.js';
import { isTemporary, jetStreamCause, lostReplicas } from './event-stream.js';
import type { EventStream } from './event-stream.js';

const RETRY_MS = 2000;
/** A refused event is sent again every few seconds, so an older refusal is of a process that no longer relays. */
const REFUSAL_COUNTS_MS = 10_000;

const OUTAGE_CONSEQUENCE = 'hooks still run, and NATS listeners get the events when it is mended';

export interface StreamProblem {
  text: string;
  isOutage: boolean;
}

export class StreamKeeper {
  isActive = false;
  private unconfigured?: string;
  private refusal?: { cause: string; at: number };
  private retry?: NodeJS.Timeout;

  constructor(
    private readonly stream: EventStream,
    private readonly warn: (message: string) => void,
  ) {}

  async start(): Promise<void> {
    this.isActive = true;
    await this.configure().catch((error: unknown) => {
      if (!isTemporary(error)) throw cannotUseNats(jetStreamCause(error));
      this.configureLater(error);
    });
  }

  stop(): void {
    this.isActive = false;
    clearTimeout(this.retry);
  }

  /** The server may have come back empty. If this fails, the next event that is not stored tries again. */
  reconnected(): void {
    if (this.isActive) this.stream.ensure().catch(() => undefined);
  }

  async stored(acknowledgement: Promise<unknown>): Promise<void> {
    try {
      await acknowledgement;
      this.refusal = undefined;
    } catch (error) {
      const isUnanswered = hasCode(error, '503', 'TIMEOUT') && !(error as { api_error?: object }).api_error;
      const cause = isUnanswered
        ? await this.stream.ensure().then(() => 'the stream does not answer', jetStreamCause)
        : jetStreamCause(error);
      this.refusal = { cause, at: performance.now() };
      throw new Error(cause, { cause: error });
    }
  }

  async problem(): Promise<StreamProblem | undefined> {
    const { stream, refusal, unconfigured } = this;
    const subject = `the NATS stream ${stream.name}`;
    const outage = (cause: string): StreamProblem => ({
      text: `${subject} takes no events (${cause}); ${OUTAGE_CONSEQUENCE}`,
      isOutage: true,
    });
    if (refusal && performance.now() - refusal.at < REFUSAL_COUNTS_MS) return outage(refusal.cause);
    // A missing stream is created with the next event.
    const info = await stream
      .info()
      .catch((error: unknown) => (hasCode(error, '404') ? undefined : jetStreamCause(error)));
    if (info === undefined) return undefined;
    if (typeof info === 'string') return outage(info);
    if (info.cluster && !info.cluster.leader) return outage('too few of its nodes are up');

    const [lost, copies] = [lostReplicas(info), info.config.num_replicas];
    if (lost.length > 0) {
      const text = `${subject} has ${copies - lost.length} of its ${copies} replicas; start the node ${lost.join(' and ')}`;
      return { text, isOutage: false };
    }
    return unconfigured === undefined
      ? undefined
      : {
          text: `${subject} does not have the replicas or the size that are set: ${unconfigured}`,
          isOutage: false,
        };
  }

  private async configure(): Promise<void> {
    const { cluster, config } = await this.stream.configure();
    this.unconfigured = undefined;
    if (cluster?.name !== undefined && config.num_replicas === 1)
      this.warn(
        `${config.name} is on one node of the NATS cluster; HOOKLINE_NATS_REPLICAS=3 keeps it on three`,
      );
  }

  private configureLater(error: unknown): void {
    if (!this.isActive) return;
    this.unconfigured = jetStreamCause(error);
    this.warn(`cannot set up the NATS stream ${this.stream.name} yet: ${this.unconfigured}`);
    this.retry = setTimeout(() => void this.configure().catch(this.configureLater.bind(this)), RETRY_MS);
  }
}
