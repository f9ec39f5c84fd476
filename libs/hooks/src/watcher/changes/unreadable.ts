import { hasCode } from '#contracts';

/** For `.catch`: a file that has just gone, or is not ours to read, counts as absent. */
export function unlessUnreadable(error: unknown): undefined {
  if (hasCode(error, 'ENOENT', 'ENOTDIR', 'EISDIR', 'EACCES', 'EPERM', 'ELOOP')) return undefined;
  throw error;
}
