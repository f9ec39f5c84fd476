import { Injectable } from '@nestjs/common';
import type { OnModuleInit } from '@nestjs/common';
import {
  asHookRequest,
  causedByEvent,
  causedByExecution,
  HooklineError,
  isInStream,
  triggerOf,
} from '#contracts';
import type { HooklineEvent, AttemptId, SignIn } from '#contracts';
import { awaitsResult, foldExecution, foldSession } from '#lifecycle';
import type { ExecutionFact, SessionFact } from '#lifecycle';
import { tokenTest } from '#service';
import { EventStore, ScopedTokens } from '#store';
import { variablesOf } from '#templates';
import { ensureAdminToken, SignInTokens, Settings, Workspace } from '#workspace';
import type { Caller } from './caller.js';

type Identity = Pick<Caller, 'scope' | 'user'>;

@Injectable()
export class Authenticator implements OnModuleInit {
  private readonly isAdmin: (token: string) => boolean;
  private readonly signInTokens: SignInTokens;
  private tokens!: ScopedTokens;

  constructor(
    private readonly store: EventStore,
    settings: Settings,
    workspace: Workspace,
  ) {
    const adminToken = settings.adminToken ?? ensureAdminToken(workspace);
    this.isAdmin = tokenTest(adminToken);
    this.signInTokens = new SignInTokens(adminToken);
  }

  async onModuleInit(): Promise<void> {
    this.tokens = await ScopedTokens.load(this.store.database);
  }

  signIn(code: string): SignIn {
    if (this.signInTokens.isValid('link', code) || this.isAdmin(code))
      return this.signInTokens.issue('browser');
    throw new HooklineError(
      'unauthorized',
      code.startsWith('hll_')
        ? 'that link has expired, or is for another server; "hookline dashboard" prints a new one'
        : "that is not this server's admin token",
    );
  }

  async identify(token: string | undefined): Promise<Identity> {
    if (token === undefined)
      throw new HooklineError('unauthorized', 'send a token as "Authorization: Bearer TOKEN"');
    if (this.isAdmin(token) || this.signInTokens.isValid('browser', token)) return {};

    const attempt = this.tokens.read(token);
    if (!attempt) {
      throw new HooklineError(
        'unauthorized',
        "this is not the server's token; set HOOKLINE_TOKEN to the one that it uses",
      );
    }
    const identity = await (isInStream({ stream: attempt.job }, 'session')
      ? this.session(attempt)
      : this.execution(attempt));
    if (!identity)
      throw new HooklineError(
        'unauthorized',
        'this token ended with the action or session that it was given to',
      );
    return identity;
  }

  private async execution({ job, action, attempt }: AttemptId): Promise<Identity | undefined> {
    const state = foldExecution(await this.store.readStreams<ExecutionFact>(job));
    if (!state || !awaitsResult(state) || state.hold?.action !== action || state.hold.attempt !== attempt)
      return undefined;

    const { executionId, eventId, hookName } = state.trigger;
    const event = (await this.store.byIds([eventId])).get(eventId) as HooklineEvent;
    const cause = causedByExecution(event, executionId);
    return {
      user: event.user,
      scope: {
        cause,
        name: hookName,
        isGuard: asHookRequest(event)?.data.guarding && true,
        subject: event.subject,
        variables: variablesOf({ ...triggerOf(event) }),
      },
    };
  }

  private async session({ job, attempt }: AttemptId): Promise<Identity | undefined> {
    const history = await this.store.readStreams<SessionFact>(job);
    const [created] = history;
    const lease = foldSession(history)?.hold;
    if (created?.type !== 'session:created' || lease?.state !== 'running' || lease.attempt !== attempt)
      return undefined;

    const { sessionId, role, taskId, chainId, variables } = created.data;
    const { subject } = created;
    return {
      user: role,
      scope: {
        cause: causedByEvent(created),
        name: role,
        sessionId,
        subject,
        variables: { ...variables, taskId, chainId },
      },
    };
  }
}
