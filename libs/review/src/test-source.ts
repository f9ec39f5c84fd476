import { lineFinder } from './file-change.js';
import { LANGUAGES } from './test-frameworks.js';
import type { Language } from './test-frameworks.js';

export interface Test {
  name: string;
  line: number;
  lastLine: number;
  /** Its lines after the declaration's, without comments or indentation. */
  body: string[];
}

export interface Marker {
  kind: 'skip' | 'conditional' | 'focus';
  line: number;
  test?: string;
}

export interface TestSource {
  tests: Test[];
  markers: Marker[];
  /** The lines that assert something, wherever they stand. */
  assertions: string[];
  /** How many lines stand outside tests. */
  otherLines: number;
}

const ASSERTION = /\b(assert|expect|refute|XCTAssert|Assert\.)/;
const BRANCH = /^\W*(if|elif|else|unless|guard|case|default|except|catch|rescue)\b(?!\W*true\b)/i;
const OWN_CONDITION = /\b(if|unless)\b(?!\W*true\b)|&&|\|\|/i;

export function languageOf(path: string): Language | undefined {
  return LANGUAGES.find(({ tests }) => tests.test(path));
}

export function readTests(path: string, text: string): TestSource {
  const language = languageOf(path);
  if (!language) return { tests: [], markers: [], assertions: [], otherLines: 0 };
  const uncommented = text.replace(language.commentsAndStrings, (part) =>
    isComment(part) ? part.replace(/./g, ' ') : part,
  );
  const code = text.replace(language.commentsAndStrings, masked);
  const [lines, shapes, lineAt] = [uncommented.split('\n'), code.split('\n'), lineFinder(code)];

  const tests = Array.from(code.matchAll(language.declaration), ({ indices }): Test => {
    const [start, end] = indices?.groups?.name ?? [0, 0];
    const line = lineAt(start);
    const lastLine = endOfBlock(shapes, line);
    const name = text.slice(start, end).replace(/^["'`]|["'`]$/g, '');
    return {
      name,
      line,
      lastLine,
      body: trimmed(lines.slice(line - 1, lastLine)).map((each) => each.replace(name, '')),
    };
  });

  const markers = new Map<number, Marker>();
  const mark = (pattern: RegExp | undefined, kindAt: (line: number) => Marker['kind']): void => {
    for (const { index } of pattern ? code.matchAll(pattern) : []) {
      const line = lineAt(index);
      const test = tests.find(({ line: first }) => first === line) ?? ownerOf(line, tests);
      if (!markers.has(line)) markers.set(line, { kind: kindAt(line), line, test: test?.name });
    }
  };
  mark(language.focus, () => 'focus');
  mark(language.skip, () => 'skip');
  mark(language.skipCall, (line) => (isInBranch(shapes, line) ? 'conditional' : 'skip'));
  mark(language.conditionalSkip, () => 'conditional');

  const inTests = tests.reduce((sum, { body }) => sum + body.length + 1, 0);
  return {
    tests,
    markers: [...markers.values()],
    assertions: trimmed(lines.filter((_, index) => ASSERTION.test(shapes[index] ?? ''))),
    otherLines: trimmed(lines).length - inTests,
  };
}

function isComment(part: string): boolean {
  return /^(#|\/[/*])/.test(part);
}

/** Keeps each offset and line. */
function masked(part: string): string {
  if (isComment(part)) return part.replace(/./g, ' ');
  return `${part.charAt(0)}${part.slice(1, -1).replace(/./g, '_')}${part.slice(-1)}`;
}

function trimmed(lines: string[]): string[] {
  return lines.map((line) => line.trim()).filter((line) => /\w/.test(line));
}

function indentOf(line: string): number {
  return line.search(/\S/);
}

/** A block ends before the next line that is indented no further, unless that only continues a signature or a string. */
function endOfBlock(lines: string[], first: number): number {
  const indent = indentOf(lines[first - 1] ?? '');
  let last = first;
  for (let index = first; index < lines.length; index++) {
    const line = lines[index] ?? '';
    if (indentOf(line) < 0) continue;
    if (indentOf(line) <= indent && !/^\s*(_+(["'`].*)?$|\{|\).*[:{]$)/.test(line)) break;
    last = index + 1;
  }
  return last;
}

/** The innermost test that holds the line, or else the one that follows it. */
function ownerOf(line: number, tests: Test[]): Test | undefined {
  return (
    tests.findLast((test) => test.line <= line && line <= test.lastLine) ??
    tests.find((test) => test.line > line)
  );
}

function isInBranch(lines: string[], line: number): boolean {
  const own = lines[line - 1] ?? '';
  const parent = lines
    .slice(0, line - 1)
    .findLast((each) => indentOf(each) >= 0 && indentOf(each) < indentOf(own));
  return OWN_CONDITION.test(own) || BRANCH.test(parent ?? '');
}
