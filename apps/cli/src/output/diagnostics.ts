import { formatDiagnostic } from '#contracts';
import type { Diagnostic } from '#contracts';
import { paint, plain } from './output.js';

export function diagnosticLines(diagnostics: Diagnostic[]): string[] {
  return diagnostics.map((each) =>
    (each.severity === 'error' ? paint.red : paint.yellow)(plain(formatDiagnostic(each))),
  );
}
