import { Injectable } from '@nestjs/common';
import type { OnModuleInit } from '@nestjs/common';
import {
  asRunRequest,
  causedByExecution,
  HooklineError,
  isInStream,
  NAMED_TOKEN_PREFIX,
  triggerOf,
} from '#contracts';
import type { HooklineEvent, AttemptId } from '#contracts';
import { awaitsResult, foldExecution } from '#engine';
import type { ExecutionFact } from '#engine';
import type { Identity } from '#engine/http';
import { tokenTest } from '#engine/service';
import { EventStore, ScopedTokens, useCodeOnce } from '#engine/store';
import { variablesOf } from '#templates';
import { ensureAdminToken, namedTokenIdIn, SignInTokens, Settings, Workspace } from '#workspace';
import type { NamedToken, SignIn } from '../api/views.js';
import type { TokenRecord } from '../tokens.js';
import { NamedTokens } from './named-tokens.js';
import { SessionAccess } from './session-access.js';

@Injectable()
export class Authenticator implements OnModuleInit {
  private readonly isAdmin: (token: string) => boolean;
  private readonly signInTokens: SignInTokens;
  private tokens!: ScopedTokens;

  constructor(
    private readonly store: EventStore,
    private readonly namedTokens: NamedTokens,
    private readonly sessions: SessionAccess,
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

  async signIn(code: string): Promise<SignIn> {
    if (this.signInTokens.isValid('link', code)) {
      const source = await this.sourceTokenOf(code);
      if (await useCodeOnce(this.store.database, code)) return this.issue('browser', source);
      throw new HooklineError(
        'unauthorized',
        'that link has been used; "hookline dashboard" prints a new one',
      );
    }
    if (code.startsWith('hll_'))
      throw new HooklineError(
        'unauthorized',
        'that link has expired, or is for another server; "hookline dashboard" prints a new one',
      );
    return this.issue('browser', await this.requirePersonalToken(code));
  }

  /** A browser's token gets no code, or it could renew itself for ever. */
  async linkCode(token: string): Promise<SignIn> {
    return this.issue('link', await this.requirePersonalToken(token));
  }

  async identify(token: string | undefined): Promise<Identity> {
    if (token === undefined)
      throw new HooklineError('unauthorized', 'send a token as "Authorization: Bearer TOKEN"');
    if (this.isAdmin(token) || token.startsWith(NAMED_TOKEN_PREFIX))
      return personOf(await this.requirePersonalToken(token));
    if (this.signInTokens.isValid('browser', token)) return personOf(await this.sourceTokenOf(token));

    const attempt = this.tokens.read(token);
    if (!attempt) {
      throw new HooklineError(
        'unauthorized',
        "this is not the server's token; set HOOKLINE_TOKEN to the one that it uses",
      );
    }
    const identity = await (isInStream({ stream: attempt.job }, 'session')
      ? this.sessions.identify(attempt)
      : this.identifyExecution(attempt));
    if (!identity)
      throw new HooklineError(
        'unauthorized',
        'this token ended with the action or session that it was given to',
      );
    return identity;
  }

  private async requirePersonalToken(token: string): Promise<TokenRecord | undefined> {
    if (this.isAdmin(token)) return undefined;
    const hash = this.namedTokens.hashOf(token);
    return this.requireActive((record) => record.hash === hash);
  }

  private async sourceTokenOf(token: string): Promise<TokenRecord | undefined> {
    const id = namedTokenIdIn(token);
    return id === undefined ? undefined : this.requireActive((record) => record.id === id);
  }

  private async requireActive(matches: (record: TokenRecord) => boolean): Promise<TokenRecord> {
    const record = (await this.namedTokens.read()).find(matches);
    if (!record)
      throw new HooklineError(
        'unauthorized',
        "that is not this server's admin token, or one of its named tokens",
      );
    const { name, status } = record.view;
    if (status === 'active') return record;
    throw new HooklineError(
      'unauthorized',
      `the token "${name}" ${status === 'expired' ? 'has expired' : 'was revoked'}; ask an admin for a new one`,
    );
  }

  private issue(kind: 'link' | 'browser', source: TokenRecord | undefined): SignIn {
    const { token, expiresAt } = this.signInTokens.issue(kind, Date.now(), source?.id);
    const { name, can = 'admin', expiresAt: limit = expiresAt }: Partial<NamedToken> = source?.view ?? {};
    return { token, expiresAt: limit < expiresAt ? limit : expiresAt, name, can };
  }

  private async identifyExecution({ job, action, attempt }: AttemptId): Promise<Identity | undefined> {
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
        isGuard: asRunRequest(event)?.data.guarding && true,
        subject: event.subject,
        variables: variablesOf({ ...triggerOf(event) }),
      },
    };
  }
}

function personOf(record: TokenRecord | undefined): Identity {
  return { user: record?.view.name, namedToken: record?.view };
}
