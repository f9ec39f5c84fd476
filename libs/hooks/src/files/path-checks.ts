import type { Path, SourceFile } from './source-file.js';

/** Before a bracket or a brace a backslash is an escape, and no Windows separator. */
export function checkPath(file: SourceFile, value: unknown, path: Path): void {
  for (const [index, each] of [value].flat().entries()) {
    if (typeof each === 'string' && /\\([\w.*]|$)/.test(each))
      file.warn([...path, index], `a backslash separates no folders; write "${each.replaceAll('\\', '/')}"`);
  }
}
