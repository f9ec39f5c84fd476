import { HooklineError } from '#contracts';
import type { ErrorCode, TokenLevel } from '#contracts';
import type { Problem } from '#engine/api';
import { urlOf } from '#sdk/call';
import type { Call } from '#sdk/call';
import { Routes } from '#sdk/routes';
import { Store } from './store.js';

export interface Credentials {
  token?: string;
  user?: string;
  /** Set when the sign-in was made from a named token, whose name is then the `user`. */
  can?: TokenLevel;
  refusal?: string;
}

export const credentials = new Store<Credentials>({});

export const connection = new Store<'opening' | 'live' | 'lost'>('opening');

const OUTCOME_UNKNOWN =
  'the connection was lost before the answer came, so this may have been done; look before you repeat it';
const RETRY_MS = 1000;
const PATIENCE_MS = 30_000;

export class Unreachable extends HooklineError {
  constructor() {
    super('unavailable', 'the server does not answer');
  }
}

export class Api extends Routes {
  constructor(private readonly signal?: AbortSignal) {
    super();
  }

  override async open(call: Call): Promise<ReadableStream<Uint8Array>> {
    const { token, user } = credentials.get();
    const response = await fetch(urlOf(location.origin, call), {
      method: call.method,
      signal: this.signal,
      body: call.body && JSON.stringify(call.body),
      headers: {
        ...(token && { authorization: `Bearer ${token}` }),
        ...(user && { 'hookline-user': encodeURIComponent(user) }),
        ...(call.idempotencyKey && { 'idempotency-key': call.idempotencyKey }),
        ...(call.body && { 'content-type': 'application/json' }),
      },
    }).catch(() => undefined);
    if (response?.ok && response.body) return response.body;
    if (!response?.headers.get('content-type')?.startsWith('application/problem+json'))
      throw new Unreachable();

    const { code, detail, ...details } = (await response.json()) as Problem;
    if (code === 'unauthorized' && call.path[0] !== 'sign-in' && token === credentials.get().token)
      credentials.set({
        user,
        refusal:
          'your sign-in has expired, its token was revoked, or it was for another server at this address',
      });
    throw new HooklineError(code as ErrorCode, detail, details);
  }

  /** A command whose answer is lost may have been taken. Sent again under its key, it is taken once, and answered. */
  protected async send<Answer>(call: Call): Promise<Answer> {
    const isRepeated = call.method === 'POST' && this.signal === undefined && connection.get() === 'live';
    const deadline = Date.now() + PATIENCE_MS;
    const idempotencyKey = isRepeated ? crypto.getRandomValues(new Uint32Array(4)).join('-') : undefined;
    for (;;) {
      try {
        const body = new Response(await this.open({ ...call, idempotencyKey }));
        return (await body.json().catch(() => Promise.reject(new Unreachable()))) as Answer;
      } catch (error) {
        if (!isRepeated || !(error instanceof Unreachable)) throw error;
      }
      if (Date.now() > deadline) throw new HooklineError('unavailable', OUTCOME_UNKNOWN);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

export const api = new Api();
