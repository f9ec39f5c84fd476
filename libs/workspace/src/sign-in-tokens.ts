import { createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import { DASHBOARD_PATH } from '#contracts';

const HOUR_MS = 3_600_000;

/** A `link` code is only good for getting a `browser` token, which stands for a named token or the admin token. */
const KINDS = {
  link: { prefix: 'hll', lifeMs: HOUR_MS },
  browser: { prefix: 'hlb', lifeMs: 7 * 24 * HOUR_MS },
};
type Kind = keyof typeof KINDS;

/**
 * These tokens let a browser in, so that no lasting token is printed or stored there. Each is an expiry time, a random
 * part and any named token's id, signed with the admin token. So every orchestrator can check them, and a new admin
 * token ends them all.
 */
export class SignInTokens {
  constructor(private readonly adminToken: string) {}

  issue(kind: Kind, now = Date.now(), namedTokenId?: string): { token: string; expiresAt: string } {
    const expiry = now + KINDS[kind].lifeMs;
    const parts = [KINDS[kind].prefix, `${expiry}r${randomBytes(6).toString('hex')}`, namedTokenId];
    return { token: this.signed(parts.filter(Boolean).join('_')), expiresAt: new Date(expiry).toISOString() };
  }

  isValid(kind: Kind, token: string): boolean {
    const [prefix, expiry = ''] = token.split('_');
    if (prefix !== KINDS[kind].prefix || !(Number.parseInt(expiry, 10) > Date.now())) return false;
    const given = Buffer.from(token);
    const expected = Buffer.from(this.signed(token.slice(0, token.lastIndexOf('_'))));
    return given.length === expected.length && timingSafeEqual(given, expected);
  }

  link(serverUrl: string, user?: string): string {
    return signInLink(serverUrl, this.issue('link').token, user);
  }

  private signed(claim: string): string {
    return `${claim}_${createHmac('sha256', this.adminToken).update(claim).digest('hex').slice(0, 32)}`;
  }
}

export function namedTokenIdIn(token: string): string | undefined {
  return token.split('_').slice(2, -1)[0];
}

/** The code is in the fragment, which a browser sends to no server or proxy. */
export function signInLink(serverUrl: string, code: string, user?: string): string {
  const url = new URL(DASHBOARD_PATH, serverUrl);
  if (['0.0.0.0', '[::]'].includes(url.hostname)) url.hostname = 'localhost';
  url.hash = new URLSearchParams({ code, ...(user && { user }) }).toString();
  return url.href;
}
