import { PassThrough, Readable } from 'node:stream';
import { client, methods, RequestError } from '@agentclientprotocol/sdk/unstable';
import type {
  AnyMessage,
  ClientContext,
  PromptRequest,
  RequestPermissionRequest,
  RequestPermissionResponse,
  StopReason,
} from '@agentclientprotocol/sdk/unstable';
import { messageOf, valueAt } from '#contracts';
import type { JsonObject } from '#contracts';
import { splitUsage } from '../usage.js';
import { isAllowed } from './acp-permissions.js';
import { openSession } from './acp-session.js';
import { AcpUpdates, withUpdate } from './acp-updates.js';
import type { Dialogue, Turn } from './adapter.js';
import { endOfMessage } from './report.js';

/** How long an agent has to end its turn when that is cancelled, and to exit when its stdin is closed. */
const GRACE_MS = 1000;

const UNFINISHED: Partial<Record<StopReason, string>> = {
  max_tokens: 'it stopped at its limit of tokens',
  max_turn_requests: 'it stopped at its limit of requests for one turn',
  refusal: 'its model refused to go on',
  cancelled: 'its turn was cancelled',
};

const MAX_REFUSALS = 10;
const GO_ON =
  'A tool call was refused, because your role does not allow it. Nobody has interrupted you. Go on with your work in another way.';

const NEEDS_SIGN_IN = RequestError.authRequired().code;

export class AcpDialogue implements Dialogue {
  readonly input = new PassThrough();
  private readonly stop = new AbortController();
  readonly signal: AbortSignal = this.stop.signal;
  private readonly received = new PassThrough({ objectMode: true });
  private updates: AcpUpdates;
  private readonly ended: Promise<void>;
  private timer?: NodeJS.Timeout;
  /** Set once the prompt is sent. Until then, an agent's updates only repeat the conversation that it loads. */
  private prompted?: { agent: ClientContext; sessionId: string };
  private isCancelled = false;

  constructor(private readonly turn: Turn) {
    turn.signal.throwIfAborted();
    turn.signal.addEventListener('abort', this.cancel);
    this.updates = new AcpUpdates(turn.report);
    const readable = Readable.toWeb(this.received) as ReadableStream<AnyMessage>;
    const writable = new WritableStream<AnyMessage>({
      write: (message) => {
        if (this.input.writable) this.input.write(`${JSON.stringify(message)}\n`);
      },
    });
    this.ended = client({ name: 'hookline' })
      .onRequest(methods.client.session.requestPermission, ({ params }) => this.answer(params))
      .connectWith({ readable, writable }, (agent) => this.takeTurn(agent))
      .catch((error: unknown) => {
        this.fail(error);
      })
      .finally(() => {
        this.input.end();
        this.stopSoon();
      });
  }

  /** Updates are read here, leniently, so that a kind that the SDK does not know yet is no error. */
  receive(message: JsonObject): void {
    if (message.method !== methods.client.session.update) {
      if ('jsonrpc' in message) this.received.write(message);
    } else if (this.prompted) {
      this.updates.read(valueAt(message, 'params.update')).forEach(this.turn.transcribe);
      this.keepToBudget();
    }
  }

  async close(): Promise<void> {
    this.turn.signal.removeEventListener('abort', this.cancel);
    this.received.end();
    await this.ended;
    clearTimeout(this.timer);
  }

  private async takeTurn(agent: ClientContext): Promise<void> {
    const { report, signal, transcribe } = this.turn;
    const { sessionId, agentName } = await openSession(agent, this.turn);
    signal.throwIfAborted();
    this.prompted = { agent, sessionId };
    const updates = (this.updates = new AcpUpdates(report, agentName));
    const prompt = async (text: string): Promise<StopReason> => {
      const request: PromptRequest = { sessionId, prompt: [{ type: 'text', text }] };
      const { stopReason, usage } = await agent.request(methods.agent.session.prompt, request);
      if (usage) updates.count(usage);
      return stopReason;
    };

    let stopReason = await prompt(this.turn.prompt);
    // Some agents take a refusal for a person's wish to interrupt, and end their turn without asking the model again.
    for (let left = MAX_REFUSALS; left > 0 && !this.isCancelled && updates.takeLastRefusal(); left--) {
      transcribe({ kind: 'prompt', text: GO_ON });
      stopReason = await prompt(GO_ON);
    }
    if (updates.takeLastRefusal() && !this.isCancelled)
      report.error ??= 'it kept making calls that its role does not allow';
    report.hasEnded = true;
    report.error ??= UNFINISHED[signal.aborted ? 'cancelled' : stopReason];
    report.totals ??= {};
    report.isPartial = stopReason === 'cancelled';
  }

  private answer({ toolCall, options: choices }: RequestPermissionRequest): RequestPermissionResponse {
    const { options, cwd, transcribe } = this.turn;
    if (this.isCancelled) return { outcome: { outcome: 'cancelled' } };
    const announced = this.updates.callOf(toolCall.toolCallId);
    const call = withUpdate(announced, toolCall as JsonObject);
    const allows = isAllowed(call, announced, options, cwd);
    if (!allows) this.updates.deny(call).forEach(transcribe);
    // An agent may save an answer of "always" in the user's settings, so that is given only if there is no other.
    const kinds = allows ? ['allow_once', 'allow_always'] : ['reject_once', 'reject_always'];
    const [choice] = kinds.flatMap((wanted) => choices.filter(({ kind }) => kind === wanted));
    return {
      outcome: choice ? { outcome: 'selected', optionId: choice.optionId } : { outcome: 'cancelled' },
    };
  }

  private keepToBudget(): void {
    const { report, options, earlierUsage } = this.turn;
    const { costUsd } = splitUsage(report.totals ?? {}, [], earlierUsage).own;
    if (costUsd === undefined || costUsd < (options.budgetUsd ?? Infinity) || report.hasEnded) return;
    this.cancel();
  }

  private readonly cancel = (): void => {
    if (this.isCancelled) return;
    this.isCancelled = true;
    this.stopSoon();
    const { agent, sessionId = '' } = this.prompted ?? {};
    // The agent may have exited already.
    agent?.notify(methods.agent.session.cancel, { sessionId }).catch(() => undefined);
  };

  private stopSoon(): void {
    this.timer ??= setTimeout(this.stop.abort.bind(this.stop), GRACE_MS);
  }

  private fail(error: unknown): void {
    const { report, transcribe } = this.turn;
    const isAnswer = error instanceof RequestError;
    // The connection closed because the program exited, and its exit says why.
    if (!isAnswer && this.received.writableEnded) return;
    const details = isAnswer && error.data ? ` ${JSON.stringify(error.data)}` : '';
    report.error = messageOf(error) + details;
    // ACP has no code for a provider's trouble, so agents pass on its status or words.
    if (isAnswer)
      report.signs.status = error.code === NEEDS_SIGN_IN ? 401 : error.code > 0 ? error.code : undefined;
    [...endOfMessage(report), { kind: 'error', text: report.error } as const].forEach(transcribe);
  }
}
