import type { Diagnostic } from '#contracts';
import type { TestDifference, TestResult } from '#hooks/api';
import { counted } from '#sdk/wording';
import { diagnosticLines } from './diagnostics.js';
import { indented } from './layout.js';
import { paint, plain } from './output.js';

export function testReport(cases: TestResult[], diagnostics: Diagnostic[]): string {
  const failed = cases.filter(({ passed }) => !passed).length;
  const errors = diagnostics.filter(({ severity }) => severity === 'error').length;
  const lines = cases.flatMap(({ name, file, passed, differences }) => [
    `${passed ? paint.green('✓') : paint.red('✗')} ${plain(name)}`,
    ...differences.flatMap((difference) => differenceLines(file, difference)),
  ]);
  const totals = `${cases.length - failed} passed, ${failed} failed${errors > 0 ? `, ${counted(errors, 'error')}` : ''}.`;
  return [...lines, ...diagnosticLines(diagnostics), totals].join('\n');
}

function differenceLines(file: string, { line, message, expected, actual }: TestDifference): string[] {
  const head = indented(`${file}:${line} ${message}`, 4);
  if (expected === undefined) return [head];
  return [
    head,
    paint.green(indented(`expected  ${JSON.stringify(expected)}`, 6)),
    paint.red(indented(`actual    ${actual === undefined ? 'no value' : JSON.stringify(actual)}`, 6)),
  ];
}
