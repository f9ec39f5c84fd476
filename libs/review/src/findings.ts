import { needsPerson } from '#contracts/findings';
import type { Finding } from '#contracts/findings';
import type { ChangedFile } from './api/views.js';
import { addedDependencies, isManifest } from './dependencies.js';
import { firstChangedLine } from './file-change.js';
import type { FileChange } from './file-change.js';
import { protector } from './protected-paths.js';
import type { Protection } from './protected-paths.js';
import { concernsTests, testFindings } from './test-findings.js';
import { changeToVerify, mayHoldVerifyScript } from './verify-scripts.js';
import type { VerifyScripts } from './verify-scripts.js';

export type ReviewRules = Protection & { scripts: VerifyScripts };

/** Each event of a task carries its findings. */
const MOST_FINDINGS = 50;

/** The files whose text `findingsIn` needs. */
export function filesToRead(files: ChangedFile[], rules: ReviewRules): ChangedFile[] {
  const protectedAs = protector(rules);
  const isJudged = (path: string): boolean =>
    concernsTests(path) ||
    isManifest(path) ||
    mayHoldVerifyScript(path, rules.scripts) ||
    Boolean(protectedAs(path));
  return files.filter(({ path, oldPath = path }) => isJudged(path) || isJudged(oldPath));
}

/** Those that need a person come first. */
export function findingsIn(files: ChangedFile[], changes: FileChange[], rules: ReviewRules): Finding[] {
  const protectedAs = protector(rules);
  const protectedFiles = changes.flatMap((change): Finding[] => {
    const { path, oldPath = path } = change;
    const file = protectedAs(path) ? path : oldPath;
    const detail = protectedAs(file);
    if (detail) return [{ kind: 'protected-file', file, line: firstChangedLine(change), detail }];
    const place = detail === undefined && changeToVerify(change, rules.scripts);
    return place ? [{ kind: 'protected-file', file, ...place, detail: 'a script that verify runs' }] : [];
  });
  const ofTests = changes.filter(({ path, oldPath = path }) => concernsTests(path) || concernsTests(oldPath));
  const all = [...testFindings(ofTests, files), ...protectedFiles, ...changes.flatMap(addedDependencies)];
  const sorted = all.toSorted((a, b) => Number(needsPerson(b)) - Number(needsPerson(a)));
  const more = sorted.splice(MOST_FINDINGS).length;
  return more > 0 ? [...sorted, { kind: 'more-findings', detail: String(more) }] : sorted;
}
