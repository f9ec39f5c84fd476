import { createHmac, randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { OnModuleInit } from '@nestjs/common';
import { NAMED_TOKEN_PREFIX, TOKENS_STREAM } from '#contracts';
import type { HooklineEvent } from '#contracts';
import { EventStore } from '#engine/store';
import { foldTokens } from '../tokens.js';
import type { TokenFact, TokenRecord } from '../tokens.js';

/** Each read checks the store, so that a revocation holds at once on every orchestrator. */
@Injectable()
export class NamedTokens implements OnModuleInit {
  private readonly history: HooklineEvent<TokenFact>[] = [];
  private key!: string;
  restoredThrough!: number;

  constructor(private readonly store: EventStore) {}

  async onModuleInit(): Promise<void> {
    const { database } = this.store;
    this.key = await database.tokenKey();
    this.restoredThrough = Number((await database.setting('restored-through')) ?? 0);
  }

  async read(): Promise<TokenRecord[]> {
    const { history } = this;
    for (const fact of await this.store.readStreamAfter<TokenFact>(TOKENS_STREAM, history.length))
      if (fact.streamversion === history.length + 1) history.push(fact);
    return foldTokens(history, new Date().toISOString(), this.restoredThrough);
  }

  /** The key is the store's own, and in neither the history nor a backup. */
  hashOf(token: string): string {
    return createHmac('sha256', this.key).update(token).digest('hex');
  }
}

export function newNamedToken(): string {
  return NAMED_TOKEN_PREFIX + randomBytes(32).toString('hex');
}
