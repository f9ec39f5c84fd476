import { defineConfig } from 'oxlint';

const ban = (regex, message, allowTypeImports = false) => ({ regex, message, allowTypeImports });

const NATS = ban('^nats$', "Only the engine's bus speaks to NATS.");
const NEST = ban(
  '^@nestjs/|^#engine/(bus|service|worker)$|^#[a-z-]+/(git-worker|agent-spawner)$',
  'This code runs without Nest.',
  true,
);
const API = ban(
  '^#[a-z-]+/api$',
  'A client imports only types from the routes, whose schemas are slow to load.',
  true,
);
const STORE = ban(
  '^(#engine/(store|commands|dispatch|http|reactor)|#[a-z-]+/(orchestrator|dispatcher|event-store|watcher)|typeorm|pg|@electric-sql/pglite)$',
  'This code runs without the store.',
  true,
);
const IO = ban('^(node:|execa$|chokidar$|#(sdk|workspace)$)', 'Rules are pure: no I/O.');
const NODE = ban('^(node:|#(sdk|workspace)$)', 'This code runs in a browser, and knows only the public API.');

const boundary = (files, patterns) => ({
  files,
  rules: { 'no-restricted-imports': ['error', { patterns }] },
});

/** A feature's rules are the files at the top of its folder. Each subfolder is the part that one service hosts. */
const PURE = [
  'libs/{contracts,templates}/**/*.ts',
  'libs/{sandbox,engine,access,checkouts,hooks,tasks,sessions,agent-hooks,workflows,review,landing,remote,github,attention,history}/src/*.ts',
  'libs/*/src/api/*.ts',
];
const WORKERS = [
  'apps/{command-worker,agent-spawner,messenger,git-worker}/**/*.ts',
  'libs/actions/**/*.ts',
  'libs/*/src/{service,worker,git-worker,agent-spawner}/**/*.ts',
];
const CLIENTS = ['apps/cli/**/*.ts', 'libs/{sdk,workspace,git,mcp}/**/*.ts', 'libs/checkouts/src/git/*.ts'];

const errors = (names, plugin = '') =>
  Object.fromEntries(
    names
      .trim()
      .split(/\s+/)
      .map((name) => [plugin + name, 'error']),
  );

export default defineConfig({
  plugins: ['typescript', 'import', 'react'],
  jsPlugins: ['./scripts/lint-rules.mjs'],
  options: { typeAware: true, reportUnusedDisableDirectives: 'error' },
  categories: { correctness: 'error' },
  rules: {
    ...errors(`
      no-case-declarations no-fallthrough no-prototype-builtins no-array-constructor no-empty
      no-regex-spaces no-var no-unexpected-multiline preserve-caught-error no-useless-constructor
      no-useless-assignment prefer-const prefer-rest-params prefer-spread`),
    'import/no-cycle': ['error', { ignoreTypes: false }],
    'typescript/require-array-sort-compare': 'off',
    'no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }],
  },
  overrides: [
    {
      files: ['**/*.{ts,tsx}'],
      rules: {
        ...errors(
          `
          no-confusing-void-expression no-deprecated no-misused-promises no-mixed-enums no-unsafe-argument
          no-unsafe-assignment no-unsafe-call no-unsafe-function-type no-unsafe-member-access
          no-unsafe-return only-throw-error prefer-promise-reject-errors related-getter-setter-pairs
          require-await restrict-plus-operands switch-exhaustiveness-check no-dynamic-delete
          no-empty-object-type no-explicit-any no-invalid-void-type no-namespace no-non-null-assertion
          no-require-imports use-unknown-in-catch-callback-variable
          no-non-null-asserted-nullish-coalescing no-unnecessary-boolean-literal-compare
          no-unnecessary-template-expression no-unnecessary-type-assertion no-unnecessary-type-constraint
          no-unnecessary-type-conversion no-unnecessary-condition prefer-reduce-type-parameter
          prefer-return-this-type unified-signatures ban-ts-comment`,
          'typescript/',
        ),
        'typescript/explicit-function-return-type': ['error', { allowExpressions: true }],
        'typescript/no-extraneous-class': ['error', { allowWithDecorator: true }],
        'typescript/restrict-template-expressions': ['error', { allowNumber: true, allowNullish: true }],
        'typescript/return-await': ['error', 'error-handling-correctness-only'],
      },
    },
    // Types cannot tell that `const { log } = console` and its like are safe.
    { files: ['**/*.{mjs,cjs}'], rules: { 'typescript/unbound-method': 'off' } },
    { files: ['apps/dashboard/**'], rules: { 'react/rules-of-hooks': 'error', 'react/jsx-key': 'off' } },
    boundary(['{apps,libs}/**/*.ts'], [NATS]),
    boundary(['libs/engine/src/bus/**/*.ts'], [STORE]),
    boundary(WORKERS, [NATS, STORE]),
    boundary(CLIENTS, [NATS, NEST, STORE, API]),
    boundary(['apps/cli/src/server/**/*.ts'], [NATS]),
    boundary(['apps/dashboard/src/**/*.{ts,tsx}'], [NATS, NEST, STORE, API, NODE]),
    boundary(PURE, [NATS, NEST, STORE, IO]),
    { files: ['{apps,libs}/*/src/**/*.{ts,tsx}'], rules: { 'hookline/one-direction': 'error' } },
    { files: PURE, rules: { 'hookline/no-clock': 'error' } },
    {
      files: ['**/*.spec.ts', 'test/**/*.ts'],
      rules: {
        'typescript/explicit-function-return-type': 'off',
        'no-restricted-imports': 'off',
        'no-unsafe-optional-chaining': 'off',
        'hookline/no-clock': 'off',
        'hookline/one-direction': 'off',
      },
    },
  ],
});
