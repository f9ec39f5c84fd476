import { createHmac, timingSafeEqual } from 'node:crypto';
import { DASHBOARD_PATH } from '#contracts';

const HOUR_MS = 3_600_000;

/** A `link` code is only good for getting a `browser` token, which stands for the admin token. */
const KINDS = {
  link: { prefix: 'hll', lifeMs: HOUR_MS },
  browser: { prefix: 'hlb', lifeMs: 7 * 24 * HOUR_MS },
};
type Kind = keyof typeof KINDS;

/**
 * Signs the tokens that let a browser in, so that the admin token is never printed or stored there. Each is an expiry
 * time signed with the admin token, so every orchestrator can check it and a new admin token ends them all.
 */
export class SignInTokens {
  constructor(private readonly adminToken: string) {}

  issue(kind: Kind, now = Date.now()): { token: string; expiresAt: string } {
    const expiry = now + KINDS[kind].lifeMs;
    return { token: this.signed(kind, expiry), expiresAt: new Date(expiry).toISOString() };
  }

  isValid(kind: Kind, token: string): boolean {
    const expiry = Number(token.split('_')[1]);
    if (!(expiry > Date.now())) return false;
    const [given, expected] = [Buffer.from(token), Buffer.from(this.signed(kind, expiry))];
    return given.length === expected.length && timingSafeEqual(given, expected);
  }

  /** The code is in the fragment, which a browser sends to no server or proxy. */
  link(serverUrl: string, user?: string): string {
    const url = new URL(DASHBOARD_PATH, serverUrl);
    if (['0.0.0.0', '[::]'].includes(url.hostname)) url.hostname = 'localhost';
    url.hash = new URLSearchParams({ code: this.issue('link').token, ...(user && { user }) }).toString();
    return url.href;
  }

  private signed(kind: Kind, expiry: number): string {
    const claim = `${KINDS[kind].prefix}_${expiry}`;
    return `${claim}_${createHmac('sha256', this.adminToken).update(claim).digest('hex').slice(0, 32)}`;
  }
}
