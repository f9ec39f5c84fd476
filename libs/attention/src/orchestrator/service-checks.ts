import { Inject, Injectable, Optional } from '@nestjs/common';
import { formatDiagnostic, HooklineError, notInForceText } from '#contracts';
import type { Diagnostic, QueueStatus, Remedy, StuckJobs, WorkerStatus } from '#contracts';
import type { Listener } from '#engine/api';
import { Bus, DispatcherClient, RELAY_HEALTH } from '#engine/bus';
import type { RelayHealth } from '#engine/bus';
import { NO_DISPATCHER } from '#engine/commands';
import { ReadModels } from '#engine/http';
import { EventStore, Listeners } from '#engine/store';
import { CurrentDefinitions } from '#hooks/orchestrator';
import type { Finding } from '../finding.js';

const NO_WATCHER = 'no watcher is loading the definition files; start one with "hookline serve watcher"';
const NO_BUS = 'NATS is unreachable; events are stored, and their hooks wait';
const RELAY_TIMEOUT_MS = 3000;
const DOCTOR: Remedy = { kind: 'doctor' };

/** Provided when a command reads the store of a stopped server, and so expects no service to run. */
export const IS_OFFLINE = Symbol('IS_OFFLINE');

export interface Health {
  findings: Finding[];
  queues: QueueStatus[];
  workers: WorkerStatus[];
  listeners: Listener[];
  isPartial: boolean;
}

@Injectable()
export class ServiceChecks {
  constructor(
    private readonly store: EventStore,
    private readonly models: ReadModels,
    private readonly bus: Bus,
    private readonly dispatcher: DispatcherClient,
    private readonly definitions: CurrentDefinitions,
    private readonly listeners: Listeners,
    @Optional() @Inject(IS_OFFLINE) private readonly isOffline?: boolean,
  ) {}

  /** The checks also wait for the read models to catch up, which the rest of a survey relies on. */
  async run(): Promise<Health> {
    const [{ diagnostics, seen }, overview, lag, isWatched, listeners, stream] = await Promise.all([
      this.definitions.read(),
      this.dispatcher.ask('overview', {}),
      this.lag(),
      this.store.isLed('watcher'),
      this.listeners.list(),
      this.streamProblems(),
    ]);
    const noDispatcher: Finding = this.bus.connected
      ? missingService('hook-dispatcher', NO_DISPATCHER)
      : { kind: 'service', subject: 'nats', text: NO_BUS, remedy: DOCTOR };
    const findings = [
      ...diagnostics.filter(({ severity }) => severity === 'error').map(brokenFile),
      ...unacceptedFiles(seen?.asked ?? []),
      ...(isWatched || this.isOffline ? [] : [missingService('watcher', NO_WATCHER)]),
      ...(overview || this.isOffline ? (overview?.obstacles ?? []).map(stuckJobs) : [noDispatcher]),
      ...lag,
      ...stream,
      ...listeners.flatMap(parkedEvents),
    ];
    const { queues = [], workers = [] } = overview ?? {};
    return { findings, queues, workers, listeners, isPartial: !overview || lag.length > 0 };
  }

  /** A relay that does not answer has no event-store or no NATS, and each of those is a finding of its own. */
  private async streamProblems(): Promise<Finding[]> {
    const health = await this.bus.request(RELAY_HEALTH, {}, RELAY_TIMEOUT_MS).catch(() => ({}));
    const { problem: text } = health as RelayHealth;
    return text === undefined ? [] : [{ kind: 'service', subject: 'jetstream', text, remedy: DOCTOR }];
  }

  private async lag(): Promise<Finding[]> {
    try {
      await this.models.catchUp();
      return [];
    } catch (error) {
      if (error instanceof HooklineError) return [missingService('event-store', error.message)];
      throw error;
    }
  }
}

function missingService(service: string, text: string): Finding {
  return { kind: 'service', subject: service, text, remedy: { kind: 'serve', id: service } };
}

function brokenFile(diagnostic: Diagnostic): Finding {
  const { file, message } = diagnostic;
  const text = formatDiagnostic(diagnostic);
  return { kind: 'definition', key: `${file} ${message}`, subject: file, text, remedy: { kind: 'validate' } };
}

function unacceptedFiles(paths: string[]): Finding[] {
  if (paths.length === 0) return [];
  const text = `${notInForceText(paths)}. Hookline cannot tell that a person made the change; accept it, or put the files back`;
  return [{ kind: 'definition', subject: 'checkout', text, remedy: { kind: 'accept-definitions' } }];
}

function stuckJobs({ queue, count, reason, service }: StuckJobs): Finding {
  const text = `${count} waiting: ${reason}`;
  const finding: Finding =
    service === undefined
      ? { kind: 'service', subject: queue, text, remedy: DOCTOR }
      : missingService(service, text);
  return { ...finding, key: reason };
}

function parkedEvents({ name, parkedCount, parked: [first] }: Listener): Finding[] {
  if (!first) return [];
  const others = parkedCount > 1 ? ` (and on ${parkedCount - 1} more)` : '';
  const text = `Listener ${name} gave up on ${first.type} at ${first.position}${others}: ${first.error}`;
  return [{ kind: 'listener', subject: name, text, remedy: { kind: 'replay-parked', id: name } }];
}
