import { CHAIN_VERBS, TASK_VERBS } from '#contracts';
import type {
  Agent,
  Backtest,
  Listener,
  Range,
  Rebuild,
  Replay,
  Trace,
  Why,
  AgentCall,
  Chain,
  ChainDetail,
  ChainVerb,
  Committed,
  EventProgress,
  Execution,
  HooklineEvent,
  HookChange,
  HookSummary,
  ImportedHook,
  SavedHook,
  JsonObject,
  Message,
  Page,
  Receipt,
  Session,
  Status,
  Task,
  TaskDetail,
  TaskVerb,
  TemplateSummary,
  TranscriptEntry,
  Workflow,
  WorkflowDetail,
  WorkflowVerb,
} from '#contracts';
import type { NewChain, NewTask, NewWorkflow } from '#lifecycle';
import type { EventOf } from './event-types.js';
import type { HandleOptions, Handler } from './handle.js';
import { ListenerCopy } from './listen.js';
import type { ListenOptions, OnEvent } from './listen.js';
import { subscribe } from './subscription.js';
import type { Subscription } from './subscription.js';
import { open, send } from './http.js';
import type { Connection } from './http.js';

export interface CommandOptions {
  /** Repeating a command under the same key does nothing, and answers as the first time. */
  idempotencyKey?: string;
}

export interface ListQuery {
  limit?: number;
  after?: string;
  order?: 'asc' | 'desc';
}

export interface EventQuery {
  type?: string;
  subject?: string;
  /** `false` leaves out Hookline's own record. */
  records?: boolean;
}

export interface NewEvent {
  type: string;
  id?: string;
  subject?: string;
  data?: JsonObject;
}

export interface NewMessage {
  content: string;
  metadata?: JsonObject;
}

export interface NewSession {
  role: string;
  context?: JsonObject;
  prompt?: string;
  taskId?: string;
  chainId?: string;
  worktree?: boolean;
  call?: AgentCall;
}

export type ReplayRequest = Range & { after?: string } & (
    { listener: string; parked?: boolean } | { hook: string; execute?: boolean }
  );

/** The HTTP API, typed. A refusal is thrown as a `HooklineError` with the problem's `code`. */
export class Hookline {
  constructor(readonly connection: Connection) {}

  readonly tasks = {
    ...byVerb(
      TASK_VERBS,
      (verb) => (id: string, reason?: string, options?: CommandOptions) =>
        this.post<Committed<Task>>(['tasks', id, verb], { reason }, options),
    ),
    add: (task: NewTask<JsonObject>, options?: CommandOptions): Promise<Committed<Task>> =>
      this.post(['tasks'], task, options),
    /** Takes any status, and fires no hook. */
    import: (task: NewTask<JsonObject>): Promise<Committed<Task>> => this.post(['tasks', 'import'], task),
    get: (id: string): Promise<TaskDetail> => this.get(['tasks', id]),
    list: (query?: ListQuery & { chain?: string; status?: string }): Promise<Page<Task>> =>
      this.get(['tasks'], query),
    /** For `CHAIN/next` when no task is left, the answer has no task and no events. */
    transition: (
      id: string,
      verb: TaskVerb,
      reason?: string,
      options?: CommandOptions,
    ): Promise<Committed<Partial<Task>>> => this.post(['tasks', id, verb], { reason }, options),
  };

  readonly chains = {
    ...byVerb(
      CHAIN_VERBS,
      (verb) => (id: string, reason?: string, options?: CommandOptions) =>
        this.post<Committed<ChainDetail>>(['chains', id, verb], { reason }, options),
    ),
    add: (chain: NewChain<JsonObject>, options?: CommandOptions): Promise<Committed<Chain>> =>
      this.post(['chains'], chain, options),
    get: (id: string): Promise<ChainDetail> => this.get(['chains', id]),
    list: (query?: ListQuery & { workflow?: string; status?: string }): Promise<Page<Chain>> =>
      this.get(['chains'], query),
    /** Fires no hook. */
    import: (chain: NewChain<JsonObject>): Promise<Committed<Chain>> =>
      this.post(['chains', 'import'], chain),
    /** Starting a chain that waits for another gives no events: it starts by itself. */
    transition: (
      id: string,
      verb: ChainVerb,
      reason?: string,
      options?: CommandOptions,
    ): Promise<Committed<ChainDetail>> => this.post(['chains', id, verb], { reason }, options),
  };

  readonly workflows = {
    start: (workflow: NewWorkflow, options?: CommandOptions): Promise<Committed<WorkflowDetail>> =>
      this.post(['workflows'], workflow, options),
    get: (id: string): Promise<WorkflowDetail> => this.get(['workflows', id]),
    list: (query?: ListQuery & { status?: string }): Promise<Page<Workflow>> =>
      this.get(['workflows'], query),
    templates: (): Promise<Page<TemplateSummary>> => this.get(['workflow-templates']),
    /** `to` is the stage that `reject` goes back to. With `stage`, the command is refused in any other stage. */
    transition: (
      id: string,
      verb: WorkflowVerb,
      details: { reason?: string; to?: string; stage?: string } = {},
      options?: CommandOptions,
    ): Promise<Committed<WorkflowDetail>> => this.post(['workflows', id, verb], details, options),
  };

  readonly events = {
    list: (query?: ListQuery & EventQuery): Promise<Page<HooklineEvent>> => this.get(['events'], query),
    progress: (id: string): Promise<EventProgress> => this.get(['events', id, 'executions']),
    follow: (query?: EventQuery & { after?: number }): AsyncGenerator<HooklineEvent, void> =>
      this.follow(query),
  };

  readonly executions = {
    list: (
      query?: ListQuery & { hook?: string; status?: string; subject?: string },
    ): Promise<Page<Execution>> => this.get(['executions'], query),
    get: (id: string): Promise<Execution> => this.get(['executions', id]),
    cancel: (id: string): Promise<Execution> => this.post(['executions', id, 'cancel'], {}),
    retry: (id: string): Promise<Execution> => this.post(['executions', id, 'retry'], {}),
  };

  readonly sessions = {
    create: (session: NewSession, options?: CommandOptions): Promise<Committed<Session>> =>
      this.post(['sessions'], session, options),
    list: (query?: ListQuery & { role?: string; status?: string }): Promise<Page<Session>> =>
      this.get(['sessions'], query),
    get: (id: string): Promise<Session> => this.get(['sessions', id]),
    cancel: (id: string): Promise<Session> => this.post(['sessions', id, 'cancel'], {}),
    release: (id: string): Promise<Session> => this.post(['sessions', id, 'release'], {}),
    /** `next` is null once the session has ended; until then, ask again with it as `after`. */
    transcript: (id: string, after?: string): Promise<Page<TranscriptEntry>> =>
      this.get(['sessions', id, 'transcript'], { after }),
    transcribe: (id: string, part: number, entries: TranscriptEntry[]): Promise<object> =>
      this.post(['sessions', id, 'transcript'], { part, entries }),
  };

  readonly agents = {
    list: (): Promise<Page<Agent>> => this.get(['agents']),
  };

  readonly messages = {
    post: (target: string, message: NewMessage, options?: CommandOptions): Promise<Committed<Message>> =>
      this.post(['sessions', target, 'messages'], message, options),
    list: (target: string, query?: ListQuery): Promise<Page<Message>> =>
      this.get(['sessions', target, 'messages'], query),
    /** The unread ones, which then count as read. */
    take: (target: string, options?: CommandOptions): Promise<Page<Message>> =>
      this.post(['sessions', target, 'inbox'], {}, options),
  };

  readonly hooks = {
    list: (query?: ListQuery): Promise<Page<HookSummary>> => this.get(['hooks'], query),
    get: (nameOrId: string): Promise<HookSummary> => this.get(['hooks', nameOrId]),
    history: (nameOrId: string): Promise<Page<HookChange>> => this.get(['hooks', nameOrId, 'history']),
    create: (definition: JsonObject, options?: CommandOptions): Promise<Committed<SavedHook>> =>
      this.post(['hooks'], definition, options),
    /** Each key replaces the hook's own, and a null removes it. A hook from a file takes only `enabled`. */
    edit: (nameOrId: string, patch: JsonObject, options?: CommandOptions): Promise<Committed<SavedHook>> =>
      send(this.connection, { method: 'PATCH', path: ['hooks', nameOrId], body: patch, ...options }),
    delete: (nameOrId: string, options?: CommandOptions): Promise<Committed<{ id: string }>> =>
      send(this.connection, { method: 'DELETE', path: ['hooks', nameOrId], ...options }),
    import: (entries: unknown[]): Promise<{ items: ImportedHook[] }> =>
      this.post(['hooks', 'import'], entries),
    export: (): Promise<JsonObject[]> => this.get(['hooks-export']),
    /** With `eventId`, the hook sees that past event. */
    run: (
      nameOrId: string,
      request: { data?: JsonObject; subject?: string; eventId?: string } = {},
      options?: CommandOptions,
    ): Promise<Committed<{ id: string; name: string }>> =>
      this.post(['hooks', nameOrId, 'run'], request, options),
  };

  readonly listeners = {
    list: (): Promise<Page<Listener>> => this.get(['listeners']),
    delete: (name: string): Promise<{ name: string }> =>
      send(this.connection, { method: 'DELETE', path: ['listeners', name] }),
  };

  readonly history = {
    /** Takes an event's id or position. */
    why: (event: string): Promise<Why> => this.get(['events', event, 'why']),
    /** Takes an event, execution, session, task or commit. */
    trace: (target: string): Promise<Trace> => this.get(['traces', target]),
    backtest: (request: Range & { file: string; content: string; limit?: number }): Promise<Backtest> =>
      this.post(['backtests'], request),
    /** One page. Send its `next` as `after` until that is null. */
    replay: (request: ReplayRequest, options?: CommandOptions): Promise<Replay> =>
      this.post(['replays'], request, options),
    startRebuild: (): Promise<Rebuild> => this.post(['rebuild'], {}),
    latestRebuild: (): Promise<Rebuild> => this.get(['rebuild']),
    backup: (): Promise<AsyncIterable<Uint8Array>> =>
      open(this.connection, { method: 'GET', path: ['backup'] }),
  };

  /** Durable under its name: each matching event comes at least once, in order, to one copy of the listener. */
  listen<const Pattern extends string>(
    name: string,
    types: Pattern | Pattern[],
    onEvent: OnEvent<EventOf<Pattern>>,
    options: ListenOptions = {},
  ): Subscription {
    const copy = new ListenerCopy(this.connection, name, [types].flat(), onEvent as OnEvent, options);
    return subscribe((signal, isReady) => copy.run(signal, isReady));
  }

  /** Serves the `custom` actions that name this handler, unless `.hookline/handlers` has a file of that name. */
  handle<Params = JsonObject>(
    name: string,
    handler: Handler<Params>,
    options: HandleOptions = {},
  ): Subscription {
    return subscribe(async (signal, isReady) => {
      const { serveHandler } = await import('./handle.js');
      await serveHandler(this.connection, { name, handler: handler as Handler, options }, signal, isReady);
    });
  }

  emit(event: NewEvent, options?: CommandOptions): Promise<Receipt>;
  /** A fault in one refuses them all. */
  emit(events: NewEvent[], options?: CommandOptions): Promise<{ items: Receipt[] }>;
  emit(events: NewEvent | NewEvent[], options?: CommandOptions): Promise<object> {
    return this.post(['events'], events, options);
  }

  status(): Promise<Status> {
    return this.get(['status']);
  }

  private get<Answer>(path: string[], query?: object): Promise<Answer> {
    return send(this.connection, { method: 'GET', path, query });
  }

  private post<Answer>(path: string[], body: object, options?: CommandOptions): Promise<Answer> {
    return send(this.connection, { method: 'POST', path, body, ...options });
  }

  /** Ends when the connection does. */
  private async *follow(query?: object): AsyncGenerator<HooklineEvent, void> {
    const { createParser } = await import('eventsource-parser');
    const response = await open(this.connection, { method: 'GET', path: ['events', 'stream'], query });
    const arrived: HooklineEvent[] = [];
    const parser = createParser({ onEvent: ({ data }) => arrived.push(JSON.parse(data) as HooklineEvent) });
    for await (const chunk of response.setEncoding('utf8')) {
      parser.feed(chunk as string);
      yield* arrived.splice(0);
    }
  }
}

/** A method for each transition, as in `tasks.submit(id)`. */
function byVerb<Verb extends string, Method>(
  verbs: readonly Verb[],
  method: (verb: Verb) => Method,
): Record<Verb, Method> {
  return Object.fromEntries(verbs.map((verb) => [verb, method(verb)])) as Record<Verb, Method>;
}
