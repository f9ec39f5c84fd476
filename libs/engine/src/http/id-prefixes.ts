import { HooklineError } from '#contracts';

export function uniqueIdAmong(written: string, kind: string, ids: string[]): string | undefined {
  if (ids.length <= 1) return ids[0];
  if (ids.includes(written)) return written;
  throw new HooklineError(
    'ambiguous-id',
    `"${written}" is the start of more than one ${kind} id, such as ${ids.slice(0, 3).join(', ')}; give more of it`,
    { candidates: ids },
  );
}
