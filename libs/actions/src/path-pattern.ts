import { isDynamicPattern } from 'tinyglobby';
import type { Renderer } from '#templates';

/** Brackets and parentheses are common in names, so they alone make no glob. */
export function patternOf(template: string, renderer: Renderer): string | undefined {
  const pattern = renderer.glob(template);
  return /[*?{]/.test(pattern.replace(/\\./g, '')) && isDynamicPattern(pattern) ? pattern : undefined;
}
