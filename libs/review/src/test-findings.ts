import { shortened } from '#contracts';
import type { Finding, FindingKind } from '#contracts/findings';
import type { ChangedFile } from './api/views.js';
import { firstChangedLine, isGenerated } from './file-change.js';
import type { FileChange } from './file-change.js';
import { SKIPPING_SETTINGS } from './test-frameworks.js';
import { languageOf, readTests } from './test-source.js';
import type { Marker, Test, TestSource } from './test-source.js';

type TestFile = FileChange & { old: TestSource; now: TestSource };

const CODE = /\.([cm]?[jt]sx?|vue|svelte|py|go|java|kts?|groovy|scala|exs?|swift|rb|c|cc|cpp|h|cs|php|sh)$/;
const TEST_FOLDER = /(^|\/)(tests?|__tests__|spec|testdata|fixtures)\//i;
const SNAPSHOT = /\.(snap|golden)$/;
const HELPER = /helper|util|toolkit|setup|support|fixture|conftest|common/i;
/** Rust keeps tests in the files of the code. */
const CODE_WITH_TESTS = /^(?!(.*\/)?tests\/).*\.rs$/;
/** The words of the languages and of their assertions, which any two tests share. */
const COMMON_NAME =
  /^(assert|expect|refute|XCT|to(Be|Equal|Match|Have|Throw|Contain)|strict|deep)|^(equal|test|testing|const|let|var|def|func|fun|self|async|await|void|public|new|end|throws|require|nil|err|errorf?|fatalf?|true|false|this|function)$/i;
const NAME_CHARACTERS = 80;

export function concernsTests(path: string): boolean {
  if (SNAPSHOT.test(path)) return true;
  return (
    !isGenerated(path) &&
    (languageOf(path) !== undefined || SKIPPING_SETTINGS.some(([file]) => file.test(path)))
  );
}

/** `changes` are those of `files` that concern tests. The whole change is judged at once, since tests move between files. */
export function testFindings(changes: FileChange[], files: ChangedFile[]): Finding[] {
  const sources = changes.map((change): TestFile => {
    const { path, oldPath = path, before, after } = change;
    return { ...change, old: readTests(oldPath, before), now: readTests(path, after) };
  });
  const marked = newMarkers(sources);
  const isOnlyMarked = ({ kind, file, detail }: Finding): boolean =>
    kind === 'changed-test' && marked.some((each) => each.file === file && each.detail === detail);
  const others = lostAndChanged(sources, deletesCode(files, sources)).filter((each) => !isOnlyMarked(each));
  return [...marked, ...changes.flatMap(skippingSettings), ...others];
}

function newMarkers(sources: TestFile[]): Finding[] {
  const [oldNames, names] = [namesIn(sources, 'old'), namesIn(sources, 'now')];
  // A test that is on one side only may have been renamed, so its marker is matched by its kind alone.
  const keyOf = ({ kind, test = '' }: Marker): string =>
    `${kind} ${oldNames.has(test) && names.has(test) ? test : ''}`;
  const isOld = taker(sources.flatMap(({ old }) => old.markers.map(keyOf)));
  return sources.flatMap(({ path: file, status, now }) =>
    now.markers.flatMap((marker): Finding[] => {
      if (isOld(keyOf(marker))) return [];
      const { kind, line, test } = marker;
      const isNewTest = test === undefined ? status === 'added' : !oldNames.has(test);
      const conditional: FindingKind = isNewTest ? 'conditional-test' : 'skipped-test';
      const kinds = { skip: 'skipped-test', focus: 'focused-test', conditional } as const;
      return [
        { kind: kinds[kind], file, line, detail: test === undefined ? 'tests' : named([{ name: test }]) },
      ];
    }),
  );
}

function skippingSettings({ path: file, before, after }: FileChange): Finding[] {
  const [, setting] = SKIPPING_SETTINGS.find(([pattern]) => pattern.test(file)) ?? [];
  if (!setting || before === '') return [];
  const tidy = (text: string): string[] => text.split('\n').map((line) => line.trim().replace(/,$/, ''));
  const old = new Set(tidy(before));
  const index = tidy(after).findIndex((line) => setting.test(line) && !old.has(line));
  return index < 0 ? [] : [{ kind: 'skipped-test', file, line: index + 1, detail: 'tests, by a setting' }];
}

function lostAndChanged(sources: TestFile[], isCodeDeleted: boolean): Finding[] {
  const isKept = taker(sources.flatMap(({ now }) => now.tests.map(identityOf)));
  const wasThere = taker(sources.flatMap(({ old }) => old.tests.map(identityOf)));
  const bodies = new Set(sources.flatMap(({ now }) => now.tests.map(({ body }) => body.join('\n'))));
  const lines = new Set(
    sources.flatMap(({ now }) => [...now.tests.flatMap(({ body }) => body), ...now.assertions]),
  );
  const survives = (body: string[]): boolean => body.length > 0 && body.every((line) => lines.has(line));

  return sources.flatMap((source): Finding[] => {
    const { path, oldPath = path, old, now } = source;
    const gone = old.tests.filter((test) => !isKept(identityOf(test)) && !survives(test.body));
    const gained = now.tests.filter((test) => !wasThere(identityOf(test)));
    const lost = gone.length <= gained.length ? gone.filter((test) => !isTakenOver(test, gained)) : gone;
    const lostAssertions = CODE_WITH_TESTS.test(path)
      ? []
      : old.assertions.filter((line) => !lines.has(line));
    // In a file that declares no tests, each assertion is one.
    const isPlain = old.tests.length === 0 && !HELPER.test(oldPath);
    const isDeleted =
      lost.length > 0 ||
      (isPlain && lostAssertions.length > 0 && now.assertions.length < old.assertions.length);
    if (isDeleted && !isCodeDeleted)
      return [{ kind: 'deleted-test', file: oldPath, line: lost[0]?.line ?? 1, detail: named(lost) }];

    const changed = old.tests.filter(({ body }) => !bodies.has(body.join('\n')));
    const isWeakened = SNAPSHOT.test(path) ? source.removed > 0 : lostAssertions.length > 0;
    if (changed.length === 0 && !isWeakened) return [];
    const first = now.tests.find(({ name }) => name === changed[0]?.name) ?? changed[0];
    return [
      {
        kind: 'changed-test',
        file: path,
        line: first?.line ?? firstChangedLine(source),
        detail: named(changed),
      },
    ];
  });
}

/** A move to another framework or style turns `testAddsTax` into `adds_tax`. */
function identityOf({ name }: Test): string {
  return name.toLowerCase().replace(/^test|[\s_]/g, '');
}

/** A test has been rewritten if the new tests of its file use half of the names that it used. */
function isTakenOver(test: Test, gained: Test[]): boolean {
  const namesUsedBy = ({ body }: Test): string[] =>
    (body.join('\n').match(/[a-z_]\w{2,}/gi) ?? []).filter((name) => !COMMON_NAME.test(name));
  const [own, theirs] = [[...new Set(namesUsedBy(test))], new Set(gained.flatMap(namesUsedBy))];
  return own.filter((name) => theirs.has(name)).length >= own.length / 2;
}

/** An edit is no deletion: some file of code must have become shorter. */
function deletesCode(files: ChangedFile[], sources: TestFile[]): boolean {
  const isCode = (path: string): boolean =>
    CODE.test(path) && !languageOf(path) && !TEST_FOLDER.test(path) && !isGenerated(path);
  return (
    files.some(({ path, added, removed }) => removed > added && isCode(path)) ||
    sources.some(({ path, old, now }) => CODE_WITH_TESTS.test(path) && now.otherLines < old.otherLines)
  );
}

function namesIn(sources: TestFile[], side: 'old' | 'now'): Set<string> {
  return new Set(sources.flatMap((source) => source[side].tests.map(({ name }) => name)));
}

/** Answers true for a key as often as the list holds it. */
function taker(keys: string[]): (key: string) => boolean {
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return (key) => {
    const count = counts.get(key) ?? 0;
    counts.set(key, count - 1);
    return count > 0;
  };
}

function named([first, ...others]: Pick<Test, 'name'>[]): string {
  if (!first) return 'what a test expects';
  return `the test "${shortened(first.name, NAME_CHARACTERS)}"${others.length > 0 ? ` and ${others.length} more` : ''}`;
}
