import { stripVTControlCharacters } from 'node:util';
import { firstCharacters } from '#contracts';

const MAX_CHARACTERS = 300;
/** Bounds the time that a pattern can spend on one line. */
const LONGEST_LINE = 500;

type Finder = (text: string) => string | undefined;

const describe = (match?: RegExpExecArray): string | undefined => match?.slice(1).filter(Boolean).join(': ');
const first =
  (pattern: RegExp): Finder =>
  (text) =>
    describe(pattern.exec(text) ?? undefined);
const last =
  (pattern: RegExp): Finder =>
  (text) =>
    describe([...text.matchAll(pattern)].at(-1));

/** A test runner's first failure outranks any stack trace, which a passing test may have logged. */
const FAILED_TESTS: Finder[] = [
  // node --test and other TAP. A test file that crashed has its error in the comments above.
  first(/^# (\w*Error\b.*)\n(?:# +at .*\n)(?:#.*\n){0,60}?# Node\.js v/m),
  first(/^ *not ok \d+ - (?!.*# TODO)(.*)(?:\n(?: +.*\n){1,12}? +error: (?:\|-\n +(.*)|['"`](.*)['"`]$))?/m),
  // node --test on a terminal, Jest, Vitest and Mocha.
  first(/^ *✖ (.*) \([\d.]+ms\)\n +(\w*Error\b.*)/m),
  first(/^ *● (?!Console$|.*Warning)(.*)\n +(.*)/m),
  first(/^ *FAIL +(.* > .*)\n(\w*Error\b.*)/m),
  first(/^ +\d+ failing\n(?:.*\n){1,5}? +(\w*Error\b.*)/m),
  // pytest, go test and Maven.
  first(/^(?:FAILED|ERROR) (\S+\.py\b.* - .*)/m),
  first(/^E {3,}(\S.*)/m),
  first(/^ *--- FAIL: (\S+) .*\n(?: +--- FAIL.*\n)*(?: +(\S+\.go:\d+: .*)|(panic: .*))?/m),
  first(/^\[ERROR\] (?:Failures|Errors):\n\[ERROR\] +(.*)/m),
];

const ERRORS: Finder[] = [
  // Python prints the exception under its frames, and the one that ended the program last.
  last(/^Traceback \(most recent call last\):\n(?: .*\n)+(.*)/gm),
  // Rust, Go and Java.
  first(/^(thread '.*panicked at .*?)(?::\n(.*))?$/m),
  first(/^((?:panic|fatal error): .*)/m),
  first(/^Exception in thread ".*?" (.*)/m),
  // An exception by its class name, as in Node, Java and .NET.
  last(
    /^(?!\s|Caused by: )((?:Uncaught |Unhandled exception\. )?[\w.$]*(?:Error|Exception)(?: \[\w+\])?(?::.*)?)$/gm,
  ),
  // tsc, gcc, javac, rustc, git, ESLint, go build and Ruby.
  first(/^((?:\S+(?::| -) )?(?:fatal error|fatal|error)(?:\[\w+\]| TS\d+)?: .*)/im),
  first(/^ +(\d+:\d+ +error .*)/m),
  first(/^(\S+\.go:\d+:\d+: .*|\S+\.rb:\d+:in .*\(\S+\))$/m),
  first(/^\* What went wrong:\n(.*)|^\[ERROR\] (.*)/m),
  // The shell and its tools.
  last(/^(\S+: .*(?:not found|No such file or directory|Permission denied))$/gm),
];

const NPM_ERROR = first(
  /^npm (?:error|ERR!) (?!code |errno |syscall |path |workspace |location |command |Lifecycle |A complete log)(.*)/m,
);
const TRAILER =
  /^(?:Node\.js v\d|npm (?:error|ERR!|warn|notice)|\s+at |\(Use `node |\s*[\]})^]+$|g?make(?:\[\d+\])?: )/i;

export function errorLine(output: { stdout: string; stderr: string }): string | undefined {
  const [stderr, stdout] = [linesOf(output.stderr), linesOf(output.stdout)];
  const search = (finders: Finder[], lines: string[]): string | undefined => {
    const text = `${lines.join('\n')}\n`;
    return finders.map((find) => find(text)).find(Boolean);
  };
  const line =
    search(FAILED_TESTS, [...stderr, ...stdout]) ??
    search(ERRORS, stderr) ??
    search(ERRORS, stdout) ??
    search([NPM_ERROR], stderr) ??
    stderr.findLast((each) => !TRAILER.test(each)) ??
    stderr.at(-1);
  return line && firstCharacters(line.trim(), MAX_CHARACTERS);
}

function linesOf(text: string): string[] {
  return stripVTControlCharacters(text)
    .split(/[\r\n]+/)
    .map((line) => firstCharacters(line, LONGEST_LINE).trimEnd())
    .filter((line) => line !== '');
}
