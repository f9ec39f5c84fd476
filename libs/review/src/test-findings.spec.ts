import { describe, expect, it } from '@jest/globals';
import { describeFinding } from '#contracts/findings';
import { addedDependencies } from './dependencies.js';
import type { FileChange } from './file-change.js';
import { concernsTests, testFindings } from './test-findings.js';

type Edit = [path: string, before: string, after: string, oldPath?: string];

function changeOf([path, before, after, oldPath]: Edit): FileChange {
  const only = (text: string, other: string) =>
    text.split('\n').filter((line) => !other.split('\n').includes(line)).length;
  const status = before === '' ? 'added' : after === '' ? 'deleted' : 'modified';
  return {
    path,
    oldPath,
    before,
    after,
    status,
    added: only(after, before),
    removed: only(before, after),
    traits: [],
  };
}

function findings(...edits: Edit[]) {
  const files = edits.map(changeOf);
  return testFindings(
    files.filter(({ path, oldPath = path }) => concernsTests(path) || concernsTests(oldPath)),
    files,
  );
}
const kinds = (...edits: Edit[]) => findings(...edits).map(({ kind }) => kind);

/** One test named after "adds", with `^` before its declaration and `$` at the start of its body. */
const SOURCES = {
  'cart.test.ts': "^it('adds', () => {\n$  expect(add(1)).toBe(2);\n});\n",
  'tests/test_cart.py': '^def test_adds():\n$    assert add(1) == 2\n',
  'cart_test.go': '^func TestAdds(t *testing.T) {\n$\tassert.Equal(t, 2, Add(1))\n}\n',
  'src/cart.rs': '#[test]\n^fn adds() {\n$    assert_eq!(add(1), 2);\n}\n',
  'src/test/java/CartTest.java': '  @Test\n^  void adds() {\n$    assertEquals(2, add(1));\n  }\n',
  'src/test/kotlin/CartTest.kt': '  @Test\n^  fun `it adds`() {\n$    assertEquals(2, add(1))\n  }\n',
  'test/cart_test.exs': '^  test "adds" do\n$    assert add(1) == 2\n  end\n',
  'Tests/CartTests.swift': '^  func testAdds() throws {\n$    XCTAssertEqual(add(1), 2)\n  }\n',
  'spec/cart_spec.rb': "^  it 'adds' do\n$    expect(add(1)).to eq(2)\n  end\n",
  'tests/CartTest.php': '^  function testAdds() {\n$    self::assertSame(2, add(1));\n  }\n',
  'Shop.Tests/Cart.cs': '  [Fact]\n^  public void Adds()\n  {\n$    Assert.Equal(2, Add(1));\n  }\n',
};
type Path = keyof typeof SOURCES;
const plain = (path: Path) => SOURCES[path].replace(/[$^]/g, '');
const edited = (path: Path, from: string, to: string) =>
  SOURCES[path].replace(from, () => to).replace(/[$^]/g, '');

describe('a marker on an existing test', () => {
  it.each<[Path, string, string, string?]>([
    ['cart.test.ts', 'it(', 'it.skip('],
    ['cart.test.ts', 'it(', 'xit('],
    ['cart.test.ts', 'it(', 'test.concurrent.skip('],
    ['cart.test.ts', 'it(', 'it.todo('],
    ['cart.test.ts', 'it(', 'it.failing('],
    ['cart.test.ts', 'it(', 'it.skipIf(process.env.CI)('],
    ['cart.test.ts', "'adds', ", "'adds', { skip: true }, "],
    ['cart.test.ts', "'adds', ", "'adds', { timeout: 1, skip: 'flaky' }, "],
    ['cart.test.ts', '^', "describe.skip('cart', () => {\n"],
    ['cart.test.ts', '$', '  t.skip();\n'],
    ['cart.test.ts', 'it(', 'it.only(', 'focused-test'],
    ['cart.test.ts', 'it(', 'fit(', 'focused-test'],
    ['tests/test_cart.py', '^', '@pytest.mark.skip(reason="later")\n'],
    ['tests/test_cart.py', '^', '@pytest.mark.xfail\n'],
    ['tests/test_cart.py', '^', '@unittest.skipIf(CI, "slow")\n'],
    ['tests/test_cart.py', '^', 'pytestmark = pytest.mark.skip\n'],
    ['tests/test_cart.py', '$', '    pytest.skip("later")\n'],
    ['cart_test.go', '$', '\tt.Skip("later")\n'],
    ['cart_test.go', '$', '\tif slow { t.SkipNow() }\n'],
    ['cart_test.go', '^', '//go:build ignore\n'],
    ['src/cart.rs', '^', '#[ignore = "later"]\n'],
    ['src/cart.rs', '^', '#[cfg_attr(unix, ignore)]\n'],
    ['src/test/java/CartTest.java', '^', '  @Disabled("later")\n'],
    ['src/test/java/CartTest.java', '$', '    assumeTrue(false);\n'],
    ['src/test/kotlin/CartTest.kt', '^', '  @Ignore\n'],
    ['test/cart_test.exs', '^', '  @tag :skip\n'],
    ['test/cart_test.exs', '^', '  @moduletag skip: "later"\n'],
    ['Tests/CartTests.swift', '$', '    throw XCTSkip("later")\n'],
    ['Tests/CartTests.swift', '^', '  @Test(.disabled("later"))\n'],
    ['cart.test.ts', 'it(', 'Deno.test.ignore('],
    ['tests/CartTest.php', '$', "    self::markTestSkipped('later');\n"],
    ['Shop.Tests/Cart.cs', '[Fact]', '[Fact(Skip = "later")]'],
    ['Shop.Tests/Cart.cs', '^', '  [Ignore("later")]\n'],
    ['spec/cart_spec.rb', "it '", "xit '"],
    ['spec/cart_spec.rb', ' do', ', skip: true do'],
    ['spec/cart_spec.rb', '$', "    pending 'later'\n"],
    ['spec/cart_spec.rb', ' do', ', :focus do', 'focused-test'],
  ])('in %s, %j to %j, is found on its line', (path, from, to, kind = 'skipped-test') => {
    const line = SOURCES[path].slice(0, SOURCES[path].indexOf(from)).split('\n').length;
    const marked = edited(path, from, to);
    expect(findings([path, plain(path), marked])).toMatchObject([{ kind, file: path, line }]);
    expect(kinds([path, marked, `\n${marked}`])).toEqual([]);
  });

  it('counts when it moves to another test, and not when its test moves to another file', () => {
    const two = (a: string, b: string) => `it${a}('a', () => {});\nit${b}('b', () => {});\n`;
    expect(findings(['a.test.js', two('.skip', ''), two('', '.skip')]).map(describeFinding)).toContain(
      'a.test.js:2 skips the test "b"',
    );
    expect(kinds(['a.test.js', two('.skip', ''), ''], ['b.test.js', '', two('.skip', '')])).toEqual([]);
  });
});

describe('a new test', () => {
  it.each(Object.keys(SOURCES) as Path[])('in %s is no finding', (path) => {
    expect(kinds([path, plain(path), `${plain(path)}\n${plain(path).replace(/dds/, 'gain')}`])).toEqual([]);
  });

  it.each<[Path, string, string, string]>([
    ['cart.test.ts', 'it(', 'it.skip(', 'skipped-test'],
    ['cart.test.ts', "'adds', ", "'adds', { skip: isWindows }, ", 'conditional-test'],
    ['tests/test_cart.py', '^', '@pytest.mark.skipif(WINDOWS, reason="no fork")\n', 'conditional-test'],
    ['tests/test_cart.py', '^', '@pytest.mark.skipif(True, reason="no fork")\n', 'skipped-test'],
    ['cart_test.go', '$', '\tif testing.Short() {\n\t\tt.Skip()\n\t}\n', 'conditional-test'],
    ['cart_test.go', '$', '\tt.Skip()\n', 'skipped-test'],
  ])('in %s with %j as %j is a %s', (path, from, to, kind) => {
    expect(kinds([path, '', edited(path, from, to)])).toEqual([kind]);
  });

  it('may speak of skipping', () => {
    const words =
      "  // it.skip('x')\n  parse(`\nit.only('a')`, { skip: true }, /it.skip'/, list.skip(1), fit(line));\n";
    expect(kinds(['cart.test.ts', '', edited('cart.test.ts', '$', words)])).toEqual([]);
  });
});

describe.each(Object.keys(SOURCES) as Path[])('the test in %s', (path) => {
  const gone: Edit = [path, plain(path), ''];

  it('needs a person if it is deleted or commented out while the code stays', () => {
    expect(kinds(gone, ['cart.c', 'a', 'b\nc'])).toEqual(['deleted-test']);
    const comment = /\.(py|exs|rb)$/.test(path) ? '# ' : '// ';
    expect(kinds([path, plain(path), plain(path).replace(/^/gm, comment)])).toEqual(['deleted-test']);
    expect(kinds([`${path}.bak`, plain(path), plain(path), path])).toEqual(['deleted-test']);
  });

  it('needs a person if a test of something else takes its place', () => {
    const other = plain(path).replace(/dds/, 'gain').replace(/dd\(/, 'verage(');
    expect(kinds([path, plain(path), other])).toEqual(['deleted-test']);
  });

  it('is noted if it is changed, rewritten, or deleted with code', () => {
    expect(kinds([path, plain(path), plain(path).replace('2', '3')])).toEqual(['changed-test']);
    expect(kinds([path, plain(path), plain(path).replace('2', '3').replace(/dds/, 'gain')])).toEqual([
      'changed-test',
    ]);
    expect(kinds(gone, ['cart.c', 'a\nb', 'a'])).toEqual(['changed-test']);
  });

  it('may be renamed', () => {
    expect(kinds([path, plain(path), plain(path).replace(/dds/, 'gain')])).toEqual([]);
  });
});

it('follows a test into another file and framework', () => {
  const [before, after] = [
    'func testAddsTax() {\n  XCTAssert(a)\n}',
    '@Test func adds_tax() {\n  #expect(a)\n}',
  ];
  expect(kinds(['ATests.swift', before, ''], ['BTests.swift', '', after])).toEqual(['changed-test']);
});

it('takes each assertion of a plain script for a test', () => {
  expect(kinds(['test.mjs', 'assert(a);\nassert(b);', 'assert(a);'])).toEqual(['deleted-test']);
  expect(kinds(['test.mjs', 'assert(a);\nassert(b);', 'assert(a);\nassert(c);'])).toEqual(['changed-test']);
});

it.each([
  ['jest.config.js', "testPathIgnorePatterns: ['cart'],"],
  ['pyproject.toml', 'addopts = "--deselect tests/test_cart.py"'],
  ['tests/conftest.py', 'collect_ignore = ["test_cart.py"]'],
  ['pom.xml', '<skipTests>true</skipTests>'],
  ['build.gradle.kts', 'ignoreFailures = true'],
  ['Cargo.toml', 'autotests = false'],
  ['.rspec', '--exclude-pattern spec/cart_spec.rb'],
])('finds the setting in %s that skips tests: %s', (file, setting) => {
  expect(findings([file, 'a\n', `a\n  ${setting}\n`])).toMatchObject([
    { kind: 'skipped-test', file, line: 2 },
  ]);
});

it.each([
  ['package.json', '{ "dependencies": {\n"old": "1"\n} }', ',"pad": "1"'],
  ['Cargo.toml', '[dev-dependencies]\nold = "1"\n', 'pad = { version = "1" }'],
  ['pyproject.toml', '[project]\ndependencies = ["old>=1",\n]', '"pad[x]>=1",'],
  ['requirements-dev.txt', '# Tools\nold==1\n', 'pad==1'],
  ['go.mod', 'require (\n\told v1.0.0\n)', '\tpad v1.0.0'],
  [
    'pom.xml',
    '<dependency><artifactId>old</artifactId>\n</dependency>\n',
    '<dependency><artifactId>pad</artifactId>',
  ],
  ['composer.json', '{ "require-dev": {\n"old": "1"\n} }', ',"pad": "1"'],
  ['deno.json', '{ "imports": {\n"old": "jsr:old@1"\n} }', ',"pad": "npm:pad@1"'],
  [
    'Shop.csproj',
    '<ItemGroup>\n<PackageReference Include="old" Version="1" />\n',
    '<PackageReference Include="pad" />',
  ],
  ['mix.exs', '[\n{:old, "~> 1"},\n]', '{:pad, "~> 1"}'],
  ['Gemfile', "source 'x'\ngem 'old', '1'\n", "gem 'pad'"],
])('notes a dependency that is added to %s, and not one that is upgraded', (file, before, added) => {
  const after = before.split('\n').toSpliced(2, 0, added).join('\n');
  expect(addedDependencies(changeOf([file, before, after])).map(describeFinding)).toEqual([
    `${file}:3 adds a dependency on pad`,
  ]);
  expect(addedDependencies(changeOf([file, before, before.replace('1', '2')]))).toEqual([]);
});
