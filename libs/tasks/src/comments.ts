import type { LineComment } from './api/routes.js';

/** Comments are a part of the reason, so that they reach all that a reason does: the author, hooks and the history. */
export function withComments(reason: string | undefined, comments: LineComment[] = []): string | undefined {
  if (comments.length === 0) return reason;
  const lines = comments.map(
    ({ file, line, text }) =>
      `- ${file}${line === undefined ? '' : `:${line}`}: ${text.replaceAll('\n', '\n  ')}`,
  );
  return [reason ?? [], lines.join('\n')].flat().join('\n\n');
}
