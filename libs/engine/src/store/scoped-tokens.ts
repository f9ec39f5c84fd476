import { createHmac, timingSafeEqual } from 'node:crypto';
import type { AttemptId } from '#contracts';
import type { Database } from './database.js';

const SCOPED_TOKEN = /^hls_([a-z]+)\.([\w-]+)\.(\d+)\.(\d+)\.([\w-]{43})$/;

/** A scoped token is a signed attempt, so issuing one costs no write. It lasts as long as the attempt does. */
export class ScopedTokens {
  private constructor(private readonly key: string) {}

  static async load(database: Database): Promise<ScopedTokens> {
    return new ScopedTokens(await database.tokenKey());
  }

  issue({ job, action, attempt }: AttemptId): string {
    const claim = `hls_${job.replace('/', '.')}.${action}.${attempt}`;
    return `${claim}.${createHmac('sha256', this.key).update(claim).digest('base64url')}`;
  }

  read(token: string): AttemptId | undefined {
    const [, kind, id, action, attempt] = SCOPED_TOKEN.exec(token) ?? [];
    if (kind === undefined) return undefined;
    const scope = { job: `${kind}/${id}`, action: Number(action), attempt: Number(attempt) };
    const [given, expected] = [Buffer.from(token), Buffer.from(this.issue(scope))];
    return given.length === expected.length && timingSafeEqual(given, expected) ? scope : undefined;
  }
}
