export const KIB = 1024;
export const MIB = 1024 * KIB;

/** docs/guarantees.md states each limit. */
export const LIMITS = {
  eventBytes: 256 * KIB,
  eventDepth: 64,
  batchEvents: 1000,
  requestBytes: 8 * MIB,
  /** The most that GitHub sends. */
  webhookBytes: 25 * MIB,
  pageItems: 1000,
  commandValueBytes: 100 * KIB,
  /** Stored of each of an agent's prompt, command, tool input and list of files. */
  agentValueBytes: 32 * KIB,
  toolInputDepth: 32,
  /** Kept from each end of an action's output. */
  outputEdgeBytes: 32 * KIB,
  /** An action with its variables must fit in one message, which NATS caps at 1 MiB by default. */
  assignmentBytes: 960 * KIB,
  /** How often in a row an action that is safe to repeat may lose its worker before it fails. */
  lostWorkers: 5,
  retryAfterMs: 24 * 3_600_000,
  definitionFileBytes: MIB,
  hooks: 10_000,
  hookNameLength: 100,
  commitMessageLength: 2000,
  traceEvents: 100_000,
  stages: 100,
  /** The text that `plan` takes, which each stage's events and each prompt carry whole. */
  planRequestBytes: 100 * KIB,
  transcriptBytes: 8 * MIB,
} as const;
