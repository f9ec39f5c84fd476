import { posix } from 'node:path';
import { shellWord } from '#workspace';
import { nodeToolchain } from './node-toolchain.js';
import type { ProjectFiles, Toolchain } from './project-files.js';
import { pythonToolchain } from './python-toolchain.js';

/** The commands of all of a project's toolchains, as they are run from the workspace's root. */
export interface ProjectCommands {
  /** The files that mark the toolchains. */
  files: string[];
  tests: string[];
  verify: string[];
  /** The verify commands as an agent would call them, with each `cd` apart. */
  allowed: string[];
  /** The package managers, which also run the package's own scripts. */
  managers: string[];
  setup?: { command: string; inputs?: string[] };
  generates: string[];
}

type Found = Toolchain & { folder: string };
type Finder = (files: ProjectFiles, ci: string) => Toolchain | undefined;

const MANAGER = /^(?:npm|pnpm|yarn|bun|deno|uv|poetry|pdm|pipenv|cargo|go|bundle|composer|dotnet|mix)(?= )/;
const CI_FILES = [
  '.{github,gitea,forgejo}/workflows/*.{yml,yaml}',
  '.{circleci,buildkite}/*.{yml,yaml}',
  '{.gitlab-ci,.travis,azure-pipelines,bitbucket-pipelines}.yml',
  'Jenkinsfile',
];
const NOT_THE_PRODUCT =
  /(^|\/)(\.|(docs?|website|examples?|samples?|demos?|templates?|fixtures|bench\w*|e2e|vendor|third.party)(\/|$))/i;

const FINDERS: Finder[] = [
  nodeToolchain,
  pythonToolchain,
  markedBy(['Cargo.toml'], (files) => ({
    // Where the root is a package too, `cargo test` runs only that one's tests.
    test: /^\s*\[workspace[\].]/m.test(files.text('Cargo.toml')) ? 'cargo test --workspace' : 'cargo test',
    generates: ['target/', ...unlessPresent(files, 'Cargo.lock')],
  })),
  markedBy(['go.mod'], () => ({ test: 'go test ./...', generates: [] })),
  markedBy(['mvnw', 'pom.xml'], (_, file) => ({
    test: file === 'mvnw' ? './mvnw test' : 'mvn test',
    generates: ['target/'],
  })),
  markedBy(['gradlew', 'build.gradle{,.kts}'], (_, file) => ({
    test: file === 'gradlew' ? './gradlew test' : 'gradle test',
    generates: ['.gradle/', 'build/'],
  })),
  markedBy(['mix.exs'], () => ({ test: 'mix test', setup: 'mix deps.get', generates: ['_build/', 'deps/'] })),
  markedBy(['Package.swift'], () => ({ test: 'swift test', generates: ['.build/'] })),
  markedBy(['*.{sln,slnx}', '*.{cs,fs,vb}proj'], (_, file) => ({
    test: `dotnet test ${shellWord(file)}`,
    generates: ['bin/', 'obj/'],
  })),
  markedBy(['deno.json{,c}'], (files, file) => ({
    test: files.json<{ tasks?: { test?: unknown } }>(file).tasks?.test
      ? 'deno task test'
      : files.find('**/{test,*.test,*_test}.{ts,tsx,js}') && !files.find('package.json')
        ? 'deno test --allow-all'
        : undefined,
    generates: unlessPresent(files, 'deno.lock'),
  })),
  markedBy(['composer.json'], (files, file) => ({
    test: files.json<{ scripts?: { test?: unknown } }>(file).scripts?.test
      ? 'composer test'
      : (makeTest(files) ?? phpTest(files)),
    setup: 'composer install --no-interaction',
    generates: ['vendor/', '.phpunit.result.cache', ...unlessPresent(files, 'composer.lock')],
  })),
  markedBy(['Gemfile'], (files) => ({
    test: rubyTest(files),
    setup: 'bundle install',
    generates: unlessPresent(files, 'Gemfile.lock'),
  })),
];

/** The toolchains at the root, if any of them has tests. Otherwise, those of the nearest folders that have some. */
export function findCommands(files: ProjectFiles): ProjectCommands {
  const ci = files
    .matching(...CI_FILES)
    .map((path) => files.text(path))
    .join('\n');
  const findIn = (folder: string): Found[] => {
    const inside = folder === '.' ? files : files.within(folder);
    return FINDERS.flatMap((find) => find(inside, ci) ?? []).map((toolchain) => ({ ...toolchain, folder }));
  };
  const atRoot = findIn('.');
  const hasTest = ({ test }: Found): boolean => test !== undefined;
  if (atRoot.some(hasTest)) return combined(atRoot.filter((each) => hasTest(each) || each.checks?.length));
  const test = makeTest(files);
  if (test) return combined([...atRoot, { file: 'Makefile', test, generates: [], folder: '.' }]);

  for (const glob of ['*/*', '*/*/*']) {
    const folders = [...new Set(files.matching(glob).map((path) => posix.dirname(path)))];
    const below = folders.flatMap((folder) => (NOT_THE_PRODUCT.test(folder) ? [] : findIn(folder)));
    if (below.some(hasTest)) return combined([...atRoot, ...below.filter(hasTest)]);
  }
  return combined(atRoot);
}

function combined(found: Found[]): ProjectCommands {
  const cd = ({ folder }: Found): string[] =>
    folder === '.' ? [] : [`cd ${shellWord(folder.replace(/^-/, './-'))}`];
  const inFolder = (each: Found, command: string): string => [...cd(each), command].join(' && ');
  const testsOf = ({ test }: Found): string[] => (test ? [test] : []);
  const verifyOf = (each: Found): string[] => [...(each.checks ?? []), ...testsOf(each)];
  const installed = found.filter((each): each is Found & { setup: string } => each.setup !== undefined);
  const setups = installed.map((each) =>
    each.folder === '.' ? each.setup : `(${inFolder(each, each.setup)})`,
  );
  const inputs = installed.every((each) => each.inputs)
    ? installed.flatMap(({ folder, inputs = [] }) => inputs.map((path) => posix.join(folder, path)))
    : undefined;
  return {
    files: found.map(({ folder, file }) => posix.join(folder, file)),
    tests: found.flatMap((each) => testsOf(each).map((command) => inFolder(each, command))),
    verify: found.flatMap((each) => verifyOf(each).map((command) => inFolder(each, command))),
    allowed: [...new Set(found.flatMap((each) => [...cd(each), ...verifyOf(each)]))],
    managers: [...new Set(found.flatMap(({ setup, test }) => MANAGER.exec(setup ?? test ?? '') ?? []))],
    setup: setups.length > 0 ? { command: setups.join(' && '), inputs } : undefined,
    generates: [...new Set(found.flatMap(({ generates }) => generates))],
  };
}

function markedBy(
  globs: string[],
  describe: (files: ProjectFiles, file: string) => Omit<Toolchain, 'file'>,
): Finder {
  return (files) => {
    const file = files.find(...globs);
    return file === undefined ? undefined : { file, ...describe(files, file) };
  };
}

/** A library often commits no lock file, and its tool then writes one in each checkout. */
function unlessPresent(files: ProjectFiles, lockFile: string): string[] {
  return files.find(lockFile) ? [] : [lockFile];
}

function makeTest(files: ProjectFiles): string | undefined {
  return /^test *:(?!=)/m.test(files.text('Makefile')) ? 'make test' : undefined;
}

function phpTest(files: ProjectFiles): string | undefined {
  if (files.find('tests/Pest.php')) return 'vendor/bin/pest';
  return files.find('phpunit*.xml*') && 'vendor/bin/phpunit';
}

function rubyTest(files: ProjectFiles): string | undefined {
  if (files.find('.rspec', 'spec/**/*_spec.rb')) return 'bundle exec rspec';
  if (files.find('bin/rails')) return 'bin/rails test';
  return /TestTask|task\W+test\b/.test(files.text('Rakefile')) ? 'bundle exec rake test' : undefined;
}
