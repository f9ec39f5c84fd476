import type { Path, SourceFile } from './source-file.js';

/** Warns of a path, or each of a list, that is written as on Windows. Before a bracket or a brace a backslash is an escape. */
export function checkPath(file: SourceFile, value: unknown, path: Path): void {
  for (const [index, each] of [value].flat().entries()) {
    if (typeof each === 'string' && /\\([\w.*]|$)/.test(each))
      file.warn([...path, index], `a backslash separates no folders; write "${each.replaceAll('\\', '/')}"`);
  }
}
