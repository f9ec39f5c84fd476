import { lintSource } from '@secretlint/core';
import { secretLintProfiler } from '@secretlint/profiler';
import { rules } from '@secretlint/secretlint-rule-preset-recommend';

// The profiler is always on. It keeps each mark for ever, and searches them all for each new one.
secretLintProfiler.mark = () => undefined;

/** A task must not be able to excuse its own secret by a comment. The rule for Google's key files reads from the disk. */
const RULES = rules
  .filter(({ meta }) => !/(filter-comments|gcp)$/.test(meta.id))
  .map((rule) => ({ id: rule.meta.id, rule, options: { enableIDScanRule: true } }));

export function lint(path: string, content: string): ReturnType<typeof lintSource> {
  return lintSource({
    source: { filePath: `/${path}`, content, contentType: 'text' },
    options: { config: { rules: RULES }, noPhysicFilePath: true },
  });
}
