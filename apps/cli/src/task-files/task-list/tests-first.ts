import type { Item } from './items.js';
import { sectionsAround } from './outline.js';
import type { Section } from './outline.js';

const ABOUT_TESTS = /test|\bspecs?\b|\btdd\b|\bred\b/i;
const MEANT_TO_FAIL =
  /\b(must|should|will|to|they|tests?)( all| initially)? fail\b(?! (if|when|with|for|unless|fast)\b)|\bfailing (\w+ )?tests?\b|\btests?[ -]first\b/i;
const WRITES_TESTS = /^\W*(write|add|create|verify|run|confirm)\b.*\btest|^\W*(\w+ )?tests?\b/i;

/** Whether a task writes tests that are meant to fail until later tasks make them pass. */
export function isTestsFirst({ title, text, section, isHeading }: Item, sections: Section[]): boolean {
  const says = (words: string): boolean => MEANT_TO_FAIL.test(words.replaceAll('*', ''));
  const isBeforeCode = (tests: Section): boolean =>
    /^\W*tests\b/i.test(tests.heading) &&
    /^\W*implementation\b/i.test(
      sections.find(({ line, depth }) => line > tests.line && depth <= tests.depth)?.heading ?? '',
    );
  // A heading's text has the task's own steps, and so goes on from a failing test to the code that passes it.
  if (WRITES_TESTS.test(title) && says(isHeading ? title : text)) return true;
  return sectionsAround(section).some(
    (around) =>
      around.depth > 1 &&
      !around.entry &&
      ABOUT_TESTS.test(around.heading) &&
      (says([around.heading, ...around.prose].join('\n')) || isBeforeCode(around)),
  );
}
