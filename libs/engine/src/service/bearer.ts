import { timingSafeEqual } from 'node:crypto';

export function bearerIn(authorization = ''): string | undefined {
  return /^Bearer +(\S.*)$/i.exec(authorization)?.[1];
}

/** The comparison takes the same time however close a guess is. */
export function tokenTest(expected: string): (token: string) => boolean {
  const wanted = Buffer.from(expected);
  return (token) => {
    const given = Buffer.from(token);
    const hasLength = given.length === wanted.length;
    return timingSafeEqual(hasLength ? given : wanted, wanted) && hasLength;
  };
}
