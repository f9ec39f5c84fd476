import type { SignIn } from '#access/api';
import type { Status } from '#attention/api';
import { CHAIN_VERBS, TASK_VERBS } from '#contracts';
import type { ChainVerb, HooklineEvent, JsonObject, TaskStatus, TaskVerb, WorkflowVerb } from '#contracts';
import type { Committed, Receipt } from '#engine/api';
import type { TranscriptEntry } from '#sessions/api';
import type { LineComment, Task } from '#tasks/api';
import type { AnswerOf, BodyOf, QueryOf, RouteName } from './all-routes.js';
import { callTo } from './call.js';
import type { Call, CommandOptions, RouteRequest } from './call.js';

export type ListQuery = QueryOf<'GET /v1/hooks'>;
export type EventQuery = Omit<QueryOf<'GET /v1/events/stream'>, 'after'>;
export type NewEvent = Exclude<BodyOf<'POST /v1/events'>, unknown[]>;
export type NewMessage = BodyOf<'POST /v1/sessions/:target/messages'>;
export type NewSession = BodyOf<'POST /v1/sessions'>;
export type ReplayRequest = BodyOf<'POST /v1/replays'>;

/** `commit` is for `approve`, and `noChanges` and `message` are for `submit`. `ifVersion` refuses it after any change. */
export type TransitionOptions = CommandOptions & {
  commit?: string;
  noChanges?: boolean;
  message?: string;
  /** For `reject`: remarks on lines. */
  comments?: LineComment[];
  /** The caller is an agent that uses a person's token, so its approval is no person's. */
  asAgent?: boolean;
  ifVersion?: number;
};

/** With `ifVersion`, the change is refused unless the hook is at that version. */
type HookChangeOptions = CommandOptions & { ifVersion?: number };

/** One type serves `add` and `import`. The server says which statuses each of them takes. */
type NewTask = Omit<BodyOf<'POST /v1/tasks'>, 'status'> & { status?: TaskStatus };

/**
 * The HTTP API, for Node and for the dashboard. `call` reaches every route, and the other methods are short forms of
 * it. A refusal is thrown as a `HooklineError` with the problem's `code`.
 */
export abstract class Routes {
  protected abstract send<Answer>(call: Call): Promise<Answer>;
  protected abstract open(call: Call): Promise<AsyncIterable<Uint8Array>>;

  /** Calls a route that answers JSON, as in `call('GET /v1/tasks/:id', { id })`. */
  call<Name extends RouteName>(name: Name, request: RouteRequest<Name>): Promise<AnswerOf<Name>> {
    return this.send(callTo(name, request));
  }

  readonly tasks = {
    ...byVerb(
      TASK_VERBS,
      (verb) => (id: string, reason?: string, options?: TransitionOptions) =>
        this.transitionTask(id, verb, reason, options) as Promise<Committed<Task>>,
    ),
    add: (task: NewTask, options?: CommandOptions) =>
      this.call('POST /v1/tasks', { body: task as BodyOf<'POST /v1/tasks'>, ...options }),
    /** Imports a task in any status, and fires no hook. */
    import: (task: NewTask) =>
      this.call('POST /v1/tasks/import', { body: task as BodyOf<'POST /v1/tasks/import'> }),
    get: (id: string) => this.call('GET /v1/tasks/:id', { id }),
    list: (query?: QueryOf<'GET /v1/tasks'>) => this.call('GET /v1/tasks', { query }),
    /** For `CHAIN/next` when no task is left, the answer has no task and no events. */
    transition: (id: string, verb: TaskVerb, reason?: string, options?: TransitionOptions) =>
      this.transitionTask(id, verb, reason, options),
    /** Adds a task that takes landed work out, and answers once that is in the merge queue. */
    revert: (
      id: string,
      reason?: string,
      { ifVersion, ...options }: CommandOptions & { ifVersion?: number } = {},
    ) => this.call('POST /v1/tasks/:id/revert', { id, body: { reason, ifVersion }, ...options }),
    /** Each field that is given replaces the task's own. */
    edit: (id: string, body: BodyOf<'PATCH /v1/tasks/:id'>, options?: CommandOptions) =>
      this.call('PATCH /v1/tasks/:id', { id, body, ...options }),
    diff: (id: string, query?: QueryOf<'GET /v1/diffs/:id'>) => this.call('GET /v1/diffs/:id', { id, query }),
    changedFiles: (id: string, query?: QueryOf<'GET /v1/diffs/:id/files'>) =>
      this.call('GET /v1/diffs/:id/files', { id, query }),
  };

  readonly landing = {
    list: () => this.call('GET /v1/landing', {}),
  };

  readonly attention = {
    list: () => this.call('GET /v1/attention', {}),
    /** Takes the id of a failure or a message. */
    dismiss: (id: string, options?: CommandOptions) =>
      this.call('POST /v1/attention/:id/dismiss', { id, ...options }),
  };

  readonly chains = {
    ...byVerb(
      CHAIN_VERBS,
      (verb) => (id: string, reason?: string, options?: CommandOptions) =>
        this.call('POST /v1/chains/:id/:verb', { id, verb, body: { reason }, ...options }),
    ),
    add: (body: BodyOf<'POST /v1/chains'>, options?: CommandOptions) =>
      this.call('POST /v1/chains', { body, ...options }),
    get: (id: string) => this.call('GET /v1/chains/:id', { id }),
    list: (query?: QueryOf<'GET /v1/chains'>) => this.call('GET /v1/chains', { query }),
    /** Imports a chain, and fires no hook. */
    import: (body: BodyOf<'POST /v1/chains/import'>) => this.call('POST /v1/chains/import', { body }),
    /** Imports those of up to 1,000 tasks that the chain lacks, all or none. */
    importTasks: (id: string, tasks: Omit<NewTask, 'chainId'>[]) =>
      this.call('POST /v1/chains/:id/tasks/import', {
        id,
        body: { tasks } as BodyOf<'POST /v1/chains/:id/tasks/import'>,
      }),
    /** Starting a chain that waits for another gives no events: it starts by itself. */
    transition: (id: string, verb: ChainVerb, reason?: string, options?: CommandOptions) =>
      this.call('POST /v1/chains/:id/:verb', { id, verb, body: { reason }, ...options }),
  };

  readonly workflows = {
    start: (body: BodyOf<'POST /v1/workflows'>, options?: CommandOptions) =>
      this.call('POST /v1/workflows', { body, ...options }),
    /** Has a planner write the tasks for a request. They start when the workflow is approved. */
    plan: (body: BodyOf<'POST /v1/plans'>, options?: CommandOptions) =>
      this.call('POST /v1/plans', { body, ...options }),
    get: (id: string) => this.call('GET /v1/workflows/:id', { id }),
    list: (query?: QueryOf<'GET /v1/workflows'>) => this.call('GET /v1/workflows', { query }),
    templates: () => this.call('GET /v1/workflow-templates', {}),
    /** `to` is the stage that `reject` goes back to. With `stage`, the command is refused in any other stage. */
    transition: (
      id: string,
      verb: WorkflowVerb,
      body: BodyOf<'POST /v1/workflows/:id/:verb'> = {},
      options?: CommandOptions,
    ) => this.call('POST /v1/workflows/:id/:verb', { id, verb, body, ...options }),
  };

  readonly events = {
    list: (query?: QueryOf<'GET /v1/events'>) => this.call('GET /v1/events', { query }),
    /** Takes an id or a position. */
    get: (id: string) => this.call('GET /v1/events/:id', { id }),
    progress: (id: string, after?: string) =>
      this.call('GET /v1/events/:id/executions', { id, query: { after } }),
    follow: (query?: QueryOf<'GET /v1/events/stream'>) => this.follow(query),
  };

  readonly executions = {
    list: (query?: QueryOf<'GET /v1/executions'>) => this.call('GET /v1/executions', { query }),
    get: (id: string) => this.call('GET /v1/executions/:id', { id }),
    timeline: (id: string) => this.call('GET /v1/executions/:id/timeline', { id }),
    statistics: (query?: QueryOf<'GET /v1/statistics'>) => this.call('GET /v1/statistics', { query }),
    cancel: (id: string) => this.call('POST /v1/executions/:id/cancel', { id }),
    retry: (id: string, { latest }: { latest?: boolean } = {}) =>
      this.call('POST /v1/executions/:id/retry', { id, body: { latest } }),
  };

  readonly sessions = {
    create: (body: NewSession, options?: CommandOptions) =>
      this.call('POST /v1/sessions', { body, ...options }),
    list: (query?: QueryOf<'GET /v1/sessions'>) => this.call('GET /v1/sessions', { query }),
    get: (id: string) => this.call('GET /v1/sessions/:id', { id }),
    cancel: (id: string) => this.call('POST /v1/sessions/:id/cancel', { id }),
    release: (id: string) => this.call('POST /v1/sessions/:id/release', { id }),
    /** `next` is null once the session has ended; until then, ask again with it as `after`. */
    transcript: (id: string, after?: string, wait?: boolean) =>
      this.call('GET /v1/sessions/:id/transcript', { id, query: { after, wait } }),
    transcribe: (id: string, part: number, entries: TranscriptEntry[]) =>
      this.call('POST /v1/sessions/:id/transcript', { id, body: { part, entries } }),
  };

  readonly questions = {
    /** Takes a session's own token. The agent should then end its turn. */
    ask: (text: string, choices?: string[], options?: CommandOptions) =>
      this.call('POST /v1/questions', { body: { text, options: choices }, ...options }),
    /** The questions that wait for an answer. */
    list: (query?: ListQuery) => this.call('GET /v1/questions', { query }),
    /** `id` names a question or its task. */
    answer: (id: string, text: string, options?: CommandOptions) =>
      this.call('POST /v1/questions/:id/answer', { id, body: { text }, ...options }),
  };

  readonly agents = {
    list: () => this.call('GET /v1/agents', {}),
    /** Lists the tools of the MCP servers, and starts those that are not running. */
    tools: () => this.call('GET /v1/mcp-tools', {}),
    /** Reports what an agent does, and answers once its guards have ended. */
    report: (body: BodyOf<'POST /v1/agent-events'>, options?: CommandOptions) =>
      this.call('POST /v1/agent-events', { body, ...options }),
  };

  readonly messages = {
    post: (target: string, body: NewMessage, options?: CommandOptions) =>
      this.call('POST /v1/sessions/:target/messages', { target, body, ...options }),
    list: (target: string, query?: ListQuery) =>
      this.call('GET /v1/sessions/:target/messages', { target, query }),
    /** Takes the unread messages, which then count as read. */
    take: (target: string, options?: CommandOptions) =>
      this.call('POST /v1/sessions/:target/inbox', { target, ...options }),
  };

  /** A hook's name serves as its `id`. */
  readonly hooks = {
    list: (query?: ListQuery) => this.call('GET /v1/hooks', { query }),
    get: (id: string) => this.call('GET /v1/hooks/:id', { id }),
    history: (id: string) => this.call('GET /v1/hooks/:id/history', { id }),
    create: (definition: JsonObject, options?: CommandOptions) =>
      this.call('POST /v1/hooks', { body: definition, ...options }),
    /** Each key replaces the hook's own, and a null removes it. A hook from a file takes only `enabled`. */
    edit: (id: string, patch: JsonObject, { ifVersion, ...options }: HookChangeOptions = {}) =>
      this.call('PATCH /v1/hooks/:id', { id, body: patch, query: { ifVersion }, ...options }),
    delete: (id: string, { ifVersion, ...options }: HookChangeOptions = {}) =>
      this.call('DELETE /v1/hooks/:id', { id, query: { ifVersion }, ...options }),
    import: (entries: unknown[]) => this.call('POST /v1/hooks/import', { body: entries }),
    validate: (content: string, as?: Omit<BodyOf<'POST /v1/hooks/validate'>, 'content'>) =>
      this.call('POST /v1/hooks/validate', { body: { content, ...as } }),
    diagnostics: () => this.call('GET /v1/diagnostics', {}),
    /** Takes the text of a test file. */
    test: (content: string) => this.call('POST /v1/hooks/test', { body: { content } }),
    /** Takes an event's id or position. */
    testCase: (id: string) => this.call('GET /v1/events/:id/test-case', { id }),
    variables: (trigger: string) => this.call('GET /v1/variables', { query: { trigger } }),
    export: () => this.call('GET /v1/hooks-export', {}),
    /** With `eventId`, the hook sees that past event. */
    run: (id: string, body: BodyOf<'POST /v1/hooks/:id/run'> = {}, options?: CommandOptions) =>
      this.call('POST /v1/hooks/:id/run', { id, body, ...options }),
  };

  readonly definitions = {
    /** Puts the checkout's definition files in force. */
    accept: () => this.call('POST /v1/definitions/accept', {}),
  };

  readonly sandbox = {
    /** Adds to config.yaml what a task's code may reach. What waited for it goes on. */
    allow: (body: BodyOf<'POST /v1/sandbox/allow'>) => this.call('POST /v1/sandbox/allow', { body }),
  };

  readonly listeners = {
    list: () => this.call('GET /v1/listeners', {}),
    delete: (name: string) => this.call('DELETE /v1/listeners/:name', { name }),
  };

  readonly tokens = {
    /** No other answer shows the secret `token`. */
    create: (body: BodyOf<'POST /v1/tokens'>) => this.call('POST /v1/tokens', { body }),
    list: (query?: ListQuery) => this.call('GET /v1/tokens', { query }),
    revoke: (name: string) => this.call('DELETE /v1/tokens/:name', { name }),
  };

  readonly history = {
    /** Takes an event's id or position. */
    why: (id: string) => this.call('GET /v1/events/:id/why', { id }),
    /** Takes an event, execution, session, task or commit. */
    trace: (target: string) => this.call('GET /v1/traces/:target', { target }),
    backtest: (body: BodyOf<'POST /v1/backtests'>) => this.call('POST /v1/backtests', { body }),
    /** One page. Send its `next` as `after` until that is null. */
    replay: (body: ReplayRequest, options?: CommandOptions) =>
      this.call('POST /v1/replays', { body, ...options }),
    startRebuild: () => this.call('POST /v1/rebuild', {}),
    latestRebuild: () => this.call('GET /v1/rebuild', {}),
    startPrune: (body: BodyOf<'POST /v1/prunes'> = {}) => this.call('POST /v1/prunes', { body }),
    /** Poll this until the prune's status is no longer `running`. */
    getPrune: (id: string) => this.call('GET /v1/prunes/:id', { id }),
    backup: () => this.open(callTo('GET /v1/backup', {})),
  };

  emit(event: NewEvent, options?: CommandOptions): Promise<Receipt>;
  /** A fault in one event refuses the whole batch. */
  emit(events: NewEvent[], options?: CommandOptions): Promise<{ items: Receipt[] }>;
  emit(body: NewEvent | NewEvent[], options?: CommandOptions): Promise<object> {
    return this.call('POST /v1/events', { body, ...options });
  }

  /** Takes the admin token, a named token, or the code of a dashboard link. */
  signIn(code: string): Promise<SignIn> {
    return this.call('POST /v1/sign-in', { body: { code } });
  }

  status(): Promise<Status> {
    return this.call('GET /v1/status', {});
  }

  activity(): Promise<AnswerOf<'GET /v1/activity'>> {
    return this.call('GET /v1/activity', {});
  }

  report(query?: QueryOf<'GET /v1/report'>): Promise<AnswerOf<'GET /v1/report'>> {
    return this.call('GET /v1/report', { query });
  }

  /** Lets no task start by itself and none land, until `resume`. What is running goes on. */
  pause(): Promise<AnswerOf<'POST /v1/pause'>> {
    return this.call('POST /v1/pause', {});
  }

  resume(): Promise<AnswerOf<'POST /v1/resume'>> {
    return this.call('POST /v1/resume', {});
  }

  private transitionTask(
    id: string,
    verb: TaskVerb,
    reason?: string,
    { commit, noChanges, message, comments, asAgent, ifVersion, ...options }: TransitionOptions = {},
  ): Promise<AnswerOf<'POST /v1/tasks/:id/:verb'>> {
    return this.call('POST /v1/tasks/:id/:verb', {
      id,
      verb,
      body: { reason, commit, noChanges, message, comments, asAgent, ifVersion },
      ...options,
    });
  }

  /** The stream of events ends when the connection does. */
  private async *follow(query?: QueryOf<'GET /v1/events/stream'>): AsyncGenerator<HooklineEvent, void> {
    const { createParser } = await import('eventsource-parser');
    const chunks = await this.open(callTo('GET /v1/events/stream', { query }));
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
