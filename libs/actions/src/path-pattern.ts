import { isDynamicPattern } from 'tinyglobby';
import type { Renderer } from '#templates';

/** A path's template as a glob, if it is one. Brackets and parentheses are common in names, so they alone make none. */
export function patternOf(template: string, renderer: Renderer): string | undefined {
  const pattern = renderer.glob(template);
  return /[*?{]/.test(pattern.replace(/\\./g, '')) && isDynamicPattern(pattern) ? pattern : undefined;
}
