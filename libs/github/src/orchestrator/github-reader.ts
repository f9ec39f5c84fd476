import { addAbortListener } from 'node:events';
import { messageOf } from '#contracts';
import type { Config } from '#contracts';
import { Bus } from '#engine/bus';
import { askService } from '#engine/http';
import { Reacts } from '#engine/reactor';
import type { Reactor, ReactorTerm } from '#engine/reactor';
import { GITHUB_PATIENCE_MS, GITHUB_PATTERN } from '../reads.js';
import type { GithubAnswer, GithubRead, GithubReads } from '../reads.js';

/** How soon a git worker that did not answer is asked again. It may only be starting. */
const WORKER_RETRY_MS = 2000;
const QUIET_MS = 5 * 60_000;

export class ReadFailed extends Error {
  constructor(
    message: string,
    readonly retryAfter?: number,
  ) {
    super(message);
  }
}

@Reacts({ name: 'reading GitHub' })
export class GithubReader implements Reactor {
  private signal = AbortSignal.abort();
  private limit?: { message: string; until: number };
  /** How many rate limits have come with no quiet spell between them. */
  private limited = 0;

  constructor(private readonly bus: Bus) {}

  start({ signal }: ReactorTerm): void {
    this.signal = signal;
  }

  async read<Name extends keyof GithubReads>(
    name: Name,
    query: GithubReads[Name]['query'],
    { github, secrets }: Config,
    repository = github.repository,
  ): Promise<GithubReads[Name]['answer']> {
    const { limit } = this;
    if (limit && limit.until > Date.now()) throw new ReadFailed(limit.message, limit.until - Date.now());
    if (limit && limit.until + QUIET_MS < Date.now()) this.limited = 0;
    const address = { baseUrl: github.baseUrl, repository };
    const result = await this.ask({ name, query, secrets, address, limited: this.limited });
    if ('answer' in result) return result.answer;
    const { error: message, retryAfter } = result;
    if (retryAfter !== undefined) {
      this.limit = { message, until: Date.now() + retryAfter };
      this.limited++;
    }
    throw new ReadFailed(message, retryAfter);
  }

  /** A slow GitHub must not hold up a shutdown. */
  private ask<Name extends keyof GithubReads>(request: GithubRead<Name>): Promise<GithubAnswer<Name>> {
    return new Promise((resolve, reject) => {
      const stopping = addAbortListener(this.signal, () => {
        reject(new Error('Hookline is stopping'));
      });
      void askService<GithubAnswer<Name>>(this.bus, GITHUB_PATTERN, request, GITHUB_PATIENCE_MS)
        .then(resolve, (error: unknown) => {
          reject(new ReadFailed(messageOf(error), WORKER_RETRY_MS));
        })
        .finally(() => {
          stopping[Symbol.dispose]();
        });
    });
  }
}
