import { createHash, timingSafeEqual } from 'node:crypto';

export function bearerIn(authorization = ''): string | undefined {
  return /^Bearer +(\S.*)$/i.exec(authorization)?.[1];
}

/** The comparison takes the same time however close a guess is. */
export function tokenTest(expected: string): (token: string) => boolean {
  const digest = (token: string): Buffer => createHash('sha256').update(token).digest();
  const wanted = digest(expected);
  return (token) => timingSafeEqual(digest(token), wanted);
}
