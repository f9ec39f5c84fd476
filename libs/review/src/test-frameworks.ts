/**
 * How the usual frameworks of each language declare, skip and focus a test. The patterns see the source with its comments
 * blanked, and with `_` for each character inside a string.
 */
export interface Language {
  /** The files that may hold tests. */
  tests: RegExp;
  commentsAndStrings: RegExp;
  /** Its group `name` is the test's name. */
  declaration: RegExp;
  /** These stand before or on a test's declaration. */
  skip?: RegExp;
  conditionalSkip?: RegExp;
  focus?: RegExp;
  /** A call in a test's body, which is conditional if it stands in a branch. */
  skipCall?: RegExp;
}

const pattern = (...sources: string[]): RegExp => new RegExp(sources.join('|'), 'gmd');
const { raw } = String;

const quoted = (mark: string): string => raw`${mark}[^${mark}\\\n]*(?:\\.[^${mark}\\\n]*)*${mark}`;
const block = (open: string, close = open): string => raw`${open}[^]*?(?:${close}|(?![^]))`;
const STRINGS = [block('"""'), quoted('"'), quoted("'")];
const C_COMMENTS = ['//.*', block(raw`/\*`, raw`\*/`)];
const HASH_COMMENTS = pattern('#.*', block("'''"), ...STRINGS);
const BACKTICKS = '`[^`\\\\]*(?:\\\\[^][^`\\\\]*)*`';
const JS_REGEXP = raw`(?<=[(,=:] ?)/(?![/*])[^/\\\n]*(?:\\.[^/\\\n]*)*/`;

const TEXT = '["\'`]_*["\'`]';
const JS_CALL = raw`(?<![\w$.])(?:t\.|Deno\.)?(?:it|test|specify|describe|suite|context)(?:\.\w+)*`;
const jsOption = (option: string): string => raw`${JS_CALL}\(\s*(?:${TEXT}\s*,\s*)?\{[^{}]*?\b${option}`;
const RSPEC_CALL = raw`^[ \t]*(?:RSpec\.)?(?:it|specify|example|scenario|describe|context|feature)\b`;

export const LANGUAGES: Language[] = [
  {
    tests:
      /((^|\/)(tests?|__tests__|spec|e2e)\/.*|(^|[/._-])(test|spec|cy)|(^|\/)(tests|test-[^/]*))\.[cm]?[jt]sx?$/,
    commentsAndStrings: pattern(...C_COMMENTS, JS_REGEXP, quoted('"'), quoted("'"), BACKTICKS),
    declaration: pattern(
      raw`(?<![\w$.])(?:t\.|Deno\.)?[xf]?(?:it|test|specify)(?:\.(?!describe|step|use)\w+)*(?:(?<=If|\.if|\.each|\.for)(?:<[^]{0,300}?>)?\([^]{0,5000}?\))?\(\s*(?<name>${TEXT})`,
    ),
    skip: pattern(
      raw`${JS_CALL}\.(?:skip|fixme|ignore)(?:\.\w+|\(\s*(?:${TEXT}|true\b))`,
      raw`${JS_CALL}\.skipIf\(true\)`,
      raw`(?<![\w$.])x(?:it|test|describe|context|specify)[.(]`,
      jsOption(raw`(?:skip|ignore)\s*:\s*(?:true\b|${TEXT}\s*[,}])`),
    ),
    conditionalSkip: pattern(
      raw`${JS_CALL}\.(?:skip(?!\(\))|skipIf|runIf|if|todo|fail|fails|failing)\b`,
      jsOption(raw`(?:skip|ignore|todo)\b(?!\s*:\s*false)`),
    ),
    focus: pattern(
      raw`${JS_CALL}\.only\b`,
      raw`(?<![\w$.])f(?:it|describe)(?:\.each|\(\s*${TEXT})`,
      jsOption(raw`only\s*:\s*true`),
    ),
    skipCall: pattern(raw`(?<![\w$.])(?:(?:t|this|ctx|context)\.(?:skip|todo)\(|test\.skip\(\))`),
  },
  {
    tests: /(^|\/)(test_[^/]*|[^/]*_test|tests?|conftest)\.py$/,
    commentsAndStrings: HASH_COMMENTS,
    declaration: pattern(raw`\bdef (?<name>test\w*)`),
    skip: pattern(
      raw`\bmark\.skip\b`,
      raw`@(?:unittest\.)?skip\b`,
      raw`\bskip[iI]f\(\s*True\b`,
      raw`\b__test__ *= *False`,
    ),
    conditionalSkip: pattern(
      raw`\bmark\.(?:skipif|xfail)\b`,
      raw`@(?:unittest\.)?(?:skipIf|skipUnless|expectedFailure)\b`,
    ),
    focus: pattern(raw`\bmark\.only\b`),
    skipCall: pattern(
      raw`\bpytest\.(?:skip|xfail)\(`,
      raw`\.skipTest\(`,
      raw`\braise (?:unittest\.)?SkipTest\b`,
    ),
  },
  {
    tests: /_test\.go$/,
    // A build constraint is written as a comment.
    commentsAndStrings: pattern(
      '//(?!go:build ).*',
      C_COMMENTS[1] ?? '',
      quoted('"'),
      quoted("'"),
      '`[^`]*`',
    ),
    declaration: pattern(
      raw`(?:^func (?:\([^)]*\) )?(?=Test|Fuzz|Example)|\b[FPX]?It\()(?<name>\w+|${TEXT})`,
    ),
    skip: pattern(raw`^//go:build ignore\b`, raw`\b[PX](?:It|Describe|Context|Entry)\(`),
    conditionalSkip: pattern('^//go:build '),
    focus: pattern(raw`\bF(?:It|Describe|Context|Entry)\(`),
    skipCall: pattern(raw`(?:\b(?:t|tb|f)|\.T\(\))\.Skip(?:f|Now)?\(`),
  },
  {
    tests: /\.rs$/,
    commentsAndStrings: pattern(
      ...C_COMMENTS,
      block('r#"', '"#'),
      raw`'(?:\\?.)'`,
      raw`"[^"\\]*(?:\\[^][^"\\]*)*"`,
    ),
    declaration: pattern(raw`#\[(?:\w+::)?(?:rs)?test\b[^{}]*?\bfn (?<name>\w+)`),
    skip: pattern(raw`#\[ignore\b`, raw`#!?\[cfg\((?:any\(\)|false|FALSE)\)\]`),
    conditionalSkip: pattern(raw`#\[cfg_attr\([^\]]*\bignore\b`),
  },
  {
    tests: /((^|\/)src\/\w*[tT]est\/.*|(Tests?|IT|Spec))\.(java|kt|groovy|scala)$/,
    commentsAndStrings: pattern(...C_COMMENTS, ...STRINGS),
    declaration: pattern(
      raw`@(?:[\w.]+\.)?(?:Parameterized|Repeated)?Test\b[^]{0,2000}?\b(?:void|fun|def) (?<name>\w+|${'`[^`\\n]+`'})`,
    ),
    skip: pattern(raw`@(?:[\w.]+\.)?(?:Disabled|Ignore)\b`, raw`@Test\([^)]*\benabled *= *false`),
    conditionalSkip: pattern(
      raw`@(?:(?:Disabled|Enabled)(?:On|If|For|In)\w*|IgnoreIf)\b`,
      raw`\bassume(?:True|False|That)\(`,
    ),
    focus: pattern(raw`@IgnoreRest\b`),
    skipCall: pattern(raw`\bassume(?:True\(false|False\(true)\b`, raw`\bAssumptions\.abort\(`),
  },
  {
    tests: /_test\.exs$/,
    commentsAndStrings: HASH_COMMENTS,
    declaration: pattern(raw`^[ \t]*(?:test|property)[ (](?<name>${TEXT})`),
    skip: pattern(raw`@(?:module|describe)?tag[ (]+(?::skip\b|:pending\b|skip: (?:true|${TEXT}))`),
    conditionalSkip: pattern(raw`@(?:module|describe)?tag[ (]+skip: (?!false)`),
  },
  {
    tests: /((^|\/)Tests\/.*|Tests?)\.swift$/,
    commentsAndStrings: pattern(...C_COMMENTS, block('"""'), quoted('"')),
    declaration: pattern(raw`(?:@Test\b[^{}]*?\bfunc |\bfunc (?=test))(?<name>\w+)`),
    skip: pattern(raw`@(?:Test|Suite)\([^{}]*?\.disabled\((?!if:)`),
    conditionalSkip: pattern(
      raw`@(?:Test|Suite)\([^{}]*?\.(?:dis|en)abled\(if:`,
      raw`\b(?:XCTSkipIf|XCTSkipUnless|XCTExpectFailure|withKnownIssue)\b`,
    ),
    skipCall: pattern(raw`\bXCTSkip(?:\(|If\(true\b)`),
  },
  {
    tests: /(_spec|_test|(^|\/)test_[^/]*)\.rb$/,
    commentsAndStrings: pattern('#.*', quoted('"'), quoted("'")),
    declaration: pattern(
      raw`^[ \t]*(?:[xf]?(?:it|specify|example|scenario|test)[ (]+|def (?=test_))(?<name>${TEXT}|test_\w+|\{.*)`,
    ),
    skip: pattern(
      raw`^[ \t]*(?:RSpec\.)?x(?:it|specify|example|scenario|describe|context)\b`,
      raw`${RSPEC_CALL}.*, *(?::(?:skip|pending)\b|(?:skip|pending): (?:true|${TEXT}))`,
    ),
    conditionalSkip: pattern(raw`${RSPEC_CALL}.*, *(?:skip|pending|if|unless): `),
    focus: pattern(
      raw`^[ \t]*(?:RSpec\.)?(?:f(?:it|specify|example|describe|context) ${TEXT}|focus\b(?! *[=.(]))`,
      raw`${RSPEC_CALL}.*, *(?::focus\b|focus: true)`,
    ),
    skipCall: pattern(raw`(?<=^[ \t]*|\{ )(?:skip|pending)(?=$|\(| +(?:["'}]|if\b|unless\b))`),
  },
  {
    tests: /((^|\/)tests\/.*|Test)\.php$/,
    // `#[` starts an attribute, and no comment.
    commentsAndStrings: pattern(...C_COMMENTS, raw`#(?!\[).*`, quoted('"'), quoted("'")),
    declaration: pattern(
      raw`(?:#\[Test\][^{}]*?\bfunction |\bfunction (?=test)|^[ \t]*(?:it|test)\()(?<name>\w+|${TEXT})`,
    ),
    skip: pattern(raw`\}\)->(?:todo\(|skip\(\s*(?:\)|true\b|${TEXT}))`),
    conditionalSkip: pattern(raw`#\[Requires\w+`, raw`\}\)->skip\w*\(`),
    focus: pattern(raw`\}\)->only\(`),
    skipCall: pattern(raw`\bmarkTest(?:Skipped|Incomplete)\(`),
  },
  {
    tests: /((^|[/.])[tT]ests?\/.*|Tests?)\.cs$/,
    commentsAndStrings: pattern(...C_COMMENTS, ...STRINGS),
    declaration: pattern(
      raw`\[(?:\w*Fact|\w*Theory|Test|TestCase|(?:Data)?TestMethod)\b[^]{0,5000}?\b(?:void|Task) (?<name>\w+)`,
    ),
    skip: pattern(
      raw`\[(?:Fact|Theory|InlineData)\(.*\bSkip *= *(?!.*Skip(?:When|Unless))`,
      raw`[[,] *(?:Ignore|Explicit)[(\]]`,
    ),
    conditionalSkip: pattern(raw`\bSkip(?:When|Unless)\b`, raw`\bSkip\.If(?:Not)?\(`, raw`\bAssume\.That\(`),
    skipCall: pattern(raw`\bAssert\.(?:Skip|Ignore|Inconclusive)\(`),
  },
];

/** The settings that keep tests from running, or from counting: the file, and a line in it. */
export const SKIPPING_SETTINGS: [file: RegExp, line: RegExp][] = [
  [
    /(^|\/)(package\.json|(jest|vitest|vite|playwright)\.config\.\w+|\.mocharc\.\w+)$/,
    /\b(testPathIgnorePatterns|testIgnore|testNamePattern|passWithNoTests)\b|\b(exclude|ignore)["']?:.*\w\.(test|spec)\./,
  ],
  [
    /(^|\/)(pyproject\.toml|pytest\.ini|setup\.cfg|tox\.ini|conftest\.py)$/,
    /--(deselect|ignore|ignore-glob|collect-only)\b|-k\W+not\b|\bcollect_ignore/,
  ],
  [/(^|\/)Cargo\.toml$/, /^(autotests|test) *= *false/],
  [
    /(^|\/)(pom\.xml|maven\.config)$/,
    /(skipTests|maven\.test\.skip|testFailureIgnore|test\.failure\.ignore)(>true|=true|$)|<exclude>.*Test/,
  ],
  [
    /\.gradle(\.kts)?$/,
    /\bignoreFailures\W+true|\btest\W+enabled\W+false|\bexclude(TestsMatching|Tags)\b|\bexclude\W.*Test/,
  ],
  [/(^|\/)phpunit[^/]*\.xml(\.dist)?$/, /<exclude>.*[tT]est/],
  [/\.csproj$/, /<IsTestProject>false|<Compile Remove=.*Test/],
  [/(^|\/)test_helper\.exs$/, /\bexclude:/],
  [/(^|\/)\.rspec$/, /--(exclude-pattern|dry-run|example|tag)\b|--failure-exit-code\W+0/],
];
