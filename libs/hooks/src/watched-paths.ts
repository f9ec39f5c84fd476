import { areaOf } from '#contracts';
import type { Config, Hook } from '#contracts';

/**
 * A path pattern as `.gitignore` reads one: with no slash it means any folder, and with one at its end all that a
 * folder holds. Brackets and parentheses are common in names, so in a pattern with no wildcard they are text.
 */
export function pathGlob(pattern: string): string {
  const isAnchored = /\/./.test(pattern);
  const path = pattern.replace(/^\.?\//, '');
  const escaped = path.replace(/[*?{]/.test(path) ? /[()|]/g : /[[\]()|]/g, '\\$&');
  return `${isAnchored ? '' : '**/'}${escaped}${pattern.endsWith('/') ? '**' : ''}`;
}

export function isOnFiles({ triggers }: Pick<Hook, 'triggers'>): boolean {
  return triggers.some((trigger) => areaOf(trigger) === 'file');
}

export function pathsNamedBy({ when }: Pick<Hook, 'when'>): string[] {
  return (when.fileName ?? []).filter((pattern) => !pattern.startsWith('!'));
}

/** Disabled hooks count too, so that enabling one does not fire it for old changes. */
export function watchedPaths(hooks: Iterable<Hook>, { watch }: Config): string[] {
  const named = [...hooks].filter(isOnFiles).flatMap(pathsNamedBy);
  const globs = [...watch.paths, ...named].map((pattern) =>
    pattern.startsWith('!') ? `!${pathGlob(pattern.slice(1))}` : pathGlob(pattern),
  );
  return [...new Set(globs)].sort();
}
