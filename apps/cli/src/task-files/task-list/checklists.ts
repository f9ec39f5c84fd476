import { sectionsAround } from './outline.js';
import type { Entry, Outline } from './outline.js';

const CHECKLIST =
  /verif|v[ée]rif|validation|acceptance|criteri|crit[èé]r|kriterien|definition of done|done when|test plan|checklist|验证|验收|検証|검증|провер/i;

/** Whether a box says how the work is checked, and so is not the work. */
export function isInChecklist({ section }: Entry): boolean {
  return sectionsAround(section).some(
    ({ depth, heading, entry }) => depth > 1 && !entry && CHECKLIST.test(heading),
  );
}

/**
 * With no ids to go by, boxes are tasks only if they make up most of the file. A plan in prose, or one task's own file,
 * has boxes too.
 */
export function isMostlyBoxes({ lines, entries }: Outline): boolean {
  const isText = (line: string): boolean => !/^\s*(#|-*$)/.test(line);
  const boxes = entries.filter((entry) => !entry.container && !isInChecklist(entry));
  const inBoxes = boxes.flatMap(({ line, lastLine }) => lines.slice(line - 1, lastLine));
  return 2 * inBoxes.filter(isText).length >= lines.filter(isText).length;
}
