import { CHAIN_VERBS, TASK_VERBS } from '#contracts';
import type {
  Agent,
  Backtest,
  Listener,
  Range,
  Rebuild,
  Replay,
  Trace,
  SignIn,
  Statistics,
  Timeline,
  ToolServer,
  Validation,
  Variable,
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

export interface Call {
  method: 'GET' | 'POST' | 'PATCH' | 'DELETE';
  /** The segments after `/v1`, each of which is escaped. */
  path: string[];
  query?: object;
  body?: object;
  idempotencyKey?: string;
  signal?: AbortSignal;
}

export function urlOf(server: string, { path, query = {} }: Call): URL {
  const url = new URL(`${server.replace(/\/+$/, '')}/v1/${path.map(encodeURIComponent).join('/')}`);
  for (const [name, value] of Object.entries(query))
    if (value !== undefined) url.searchParams.set(name, String(value));
  return url;
}

/** The HTTP API, typed, for Node and for the dashboard. A refusal is thrown as a `HooklineError` with the problem's `code`. */
export abstract class Routes {
  protected abstract send<Answer>(call: Call): Promise<Answer>;
  protected abstract open(call: Call): Promise<AsyncIterable<Uint8Array>>;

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
    /** Takes an id or a position. */
    get: (id: string): Promise<HooklineEvent> => this.get(['events', id]),
    progress: (id: string): Promise<EventProgress> => this.get(['events', id, 'executions']),
    follow: (query?: EventQuery & { after?: number }): AsyncGenerator<HooklineEvent, void> =>
      this.follow(query),
  };

  readonly executions = {
    /** `status` may be several, joined by commas. */
    list: (
      query?: ListQuery & {
        hook?: string;
        status?: string;
        subject?: string;
        since?: string;
        until?: string;
      },
    ): Promise<Page<Execution>> => this.get(['executions'], query),
    get: (id: string): Promise<Execution> => this.get(['executions', id]),
    timeline: (id: string): Promise<Timeline> => this.get(['executions', id, 'timeline']),
    statistics: (query?: { hook?: string; since?: string; until?: string }): Promise<Statistics> =>
      this.get(['statistics'], query),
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
    /** Starts the MCP servers that are not running. */
    tools: (): Promise<Page<ToolServer>> => this.get(['mcp-tools']),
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
      this.send({ method: 'PATCH', path: ['hooks', nameOrId], body: patch, ...options }),
    delete: (nameOrId: string, options?: CommandOptions): Promise<Committed<{ id: string }>> =>
      this.send({ method: 'DELETE', path: ['hooks', nameOrId], ...options }),
    import: (entries: unknown[]): Promise<{ items: ImportedHook[] }> =>
      this.post(['hooks', 'import'], entries),
    validate: (content: string): Promise<Validation> => this.post(['hooks', 'validate'], { content }),
    variables: (trigger: string): Promise<Page<Variable>> => this.get(['variables'], { trigger }),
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
      this.send({ method: 'DELETE', path: ['listeners', name] }),
  };

  readonly history = {
    /** Takes an event's id or position. */
    why: (event: string): Promise<Why> => this.get(['events', event, 'why']),
    /** Takes an event, execution, session, task or commit. */
    trace: (target: string): Promise<Trace> => this.get(['traces', target]),
    backtest: (
      request: Range & { file?: string; hook?: string; content: string; limit?: number },
    ): Promise<Backtest> => this.post(['backtests'], request),
    /** One page. Send its `next` as `after` until that is null. */
    replay: (request: ReplayRequest, options?: CommandOptions): Promise<Replay> =>
      this.post(['replays'], request, options),
    startRebuild: (): Promise<Rebuild> => this.post(['rebuild'], {}),
    latestRebuild: (): Promise<Rebuild> => this.get(['rebuild']),
    backup: (): Promise<AsyncIterable<Uint8Array>> => this.open({ method: 'GET', path: ['backup'] }),
  };

  emit(event: NewEvent, options?: CommandOptions): Promise<Receipt>;
  /** A fault in one refuses them all. */
  emit(events: NewEvent[], options?: CommandOptions): Promise<{ items: Receipt[] }>;
  emit(events: NewEvent | NewEvent[], options?: CommandOptions): Promise<object> {
    return this.post(['events'], events, options);
  }

  /** Takes the admin token, or the code of a dashboard link. */
  signIn(code: string): Promise<SignIn> {
    return this.post(['sign-in'], { code });
  }

  status(): Promise<Status> {
    return this.get(['status']);
  }

  private get<Answer>(path: string[], query?: object): Promise<Answer> {
    return this.send({ method: 'GET', path, query });
  }

  private post<Answer>(path: string[], body: object, options?: CommandOptions): Promise<Answer> {
    return this.send({ method: 'POST', path, body, ...options });
  }

  /** Ends when the connection does. */
  private async *follow(query?: object): AsyncGenerator<HooklineEvent, void> {
    const { createParser } = await import('eventsource-parser');
    const chunks = await this.open({ method: 'GET', path: ['events', 'stream'], query });
    const [arrived, decoder] = [[] as HooklineEvent[], new TextDecoder()];
    const parser = createParser({ onEvent: ({ data }) => arrived.push(JSON.parse(data) as HooklineEvent) });
    for await (const chunk of chunks) {
      parser.feed(decoder.decode(chunk, { stream: true }));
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
