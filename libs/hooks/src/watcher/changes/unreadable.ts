import { hasCode } from '#contracts';

export function unlessUnreadable(error: unknown): undefined {
  if (hasCode(error, 'ENOENT', 'ENOTDIR', 'EISDIR', 'EACCES', 'EPERM', 'ELOOP')) return undefined;
  throw error;
}
