/** The stable `code` of an API problem, with the HTTP status that carries it. */
export const ERROR_STATUS = {
  'invalid-request': 400,
  'reserved-type': 400,
  unauthorized: 401,
  forbidden: 403,
  'not-found': 404,
  'already-exists': 409,
  'ambiguous-id': 409,
  'transition-refused': 409,
  conflict: 409,
  'too-large': 413,
  internal: 500,
  unavailable: 503,
} as const;

export type ErrorCode = keyof typeof ERROR_STATUS;

/** A failure whose message is written for the user: what happened, where, and what to do. */
export class HooklineError extends Error {
  override readonly name = 'HooklineError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details: Record<string, unknown> = {},
  ) {
    super(message);
  }
}

/** Something that must be installed or configured first, so another attempt would fail in the same way. */
export class MissingDependency extends Error {
  constructor(advice: string) {
    super(`missing dependency: ${advice}`);
  }
}

export function messageOf(error: unknown): string {
  // A refused connection to a host with several addresses is an AggregateError with no message of its own.
  if (error instanceof AggregateError && error.message === '') return messageOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return typeof error === 'object' && error !== null && 'code' in error && codes.includes(String(error.code));
}

export function ifMissing(error: unknown): undefined {
  if (hasCode(error, 'ENOENT', 'ENOTDIR')) return undefined;
  throw error;
}
