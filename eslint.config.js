import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import reactHooks from 'eslint-plugin-react-hooks';
import ts from 'typescript-eslint';
import { noImportCycles } from './scripts/no-import-cycles.mjs';

const ban = (regex, message, allowTypeImports = false) => ({ regex, message, allowTypeImports });

const APPS =
  'orchestrator|event-store|hook-dispatcher|watcher|command-worker|agent-spawner|messenger|git-worker|cli|dashboard';
const ACROSS = ban(
  `^(\\.\\./)+((apps|libs)/|(${APPS})/src/|[a-z-]+/src/)`,
  'Reach a lib as "#name". No app imports another, except the composition in apps/cli/src/server.',
);
const NATS = ban('^nats$', 'Only libs/bus speaks to NATS.');
const NEST = ban('^@nestjs/|^#(bus|service|worker)$', 'This code runs without Nest.', true);
const API = ban(
  '^#api$',
  'A client imports only types from the routes, whose schemas are slow to load.',
  true,
);
const STORE = ban('^(#store|typeorm|pg|@electric-sql/pglite)$', 'This code runs without the store.', true);
const IO = ban('^(node:|execa$|chokidar$|#(sdk|workspace)$)', 'Rules are pure: no I/O.');
const NODE = ban('^(node:|#(sdk|workspace)$)', 'This code runs in a browser, and knows only the public API.');

const boundary = (files, patterns, ignores = []) => ({
  files,
  ignores: ['**/*.spec.ts', ...ignores],
  rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] },
});

const PURE = ['libs/{api,contracts,lifecycle,templates}/**/*.ts', 'libs/hooks/src/*.ts'];
const WORKERS = [
  'apps/{command-worker,agent-spawner,messenger,git-worker}/**/*.ts',
  'libs/{worker,actions,service}/**/*.ts',
];
const CLIENTS = ['apps/cli/**/*.ts', 'libs/{sdk,workspace,git,mcp}/**/*.ts'];

export default defineConfig(
  globalIgnores(['dist', 'coverage']),
  js.configs.recommended,
  {
    files: ['**/*.{js,mjs}'],
    languageOptions: { globals: { process: 'readonly', console: 'readonly', performance: 'readonly' } },
  },
  {
    files: ['**/*.{ts,tsx}'],
    extends: [ts.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { hookline: { rules: { 'no-import-cycles': noImportCycles } } },
    rules: {
      'hookline/no-import-cycles': 'error',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/switch-exhaustiveness-check': 'error',
      '@typescript-eslint/no-extraneous-class': ['error', { allowWithDecorator: true }],
      // Nest and TypeORM declare their options, and we our requests, as classes that plain objects fill.
      '@typescript-eslint/no-unsafe-class-instance-assignment': 'off',
      // Nest's transport and decorators have signatures that these two cannot tell from mistakes.
      '@typescript-eslint/no-unnecessary-type-parameters': 'off',
      '@typescript-eslint/no-unnecessary-type-arguments': 'off',
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }],
      '@typescript-eslint/restrict-template-expressions': [
        'error',
        { allowNumber: true, allowNullish: true },
      ],
    },
  },
  {
    files: ['**/*.spec.ts', 'test/**/*.ts'],
    rules: { '@typescript-eslint/explicit-function-return-type': 'off' },
  },
  { files: ['apps/dashboard/**/*.{ts,tsx}'], extends: [reactHooks.configs.flat.recommended] },

  boundary(['{apps,libs}/**/*.ts'], [ACROSS, NATS]),
  boundary(['libs/bus/**/*.ts'], [ACROSS, STORE]),
  boundary(WORKERS, [ACROSS, NATS, STORE]),
  boundary(CLIENTS, [ACROSS, NATS, NEST, STORE, API], ['apps/cli/src/server/**']),
  boundary(['apps/cli/src/server/**/*.ts'], [NATS]),
  boundary(['apps/dashboard/src/**/*.{ts,tsx}'], [ACROSS, NATS, NEST, STORE, API, NODE]),
  boundary(PURE, [ACROSS, NATS, NEST, STORE, IO]),
  {
    files: PURE,
    ignores: ['**/*.spec.ts'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector:
            "NewExpression[callee.name='Date'][arguments.length=0], MemberExpression[object.name='Date'][property.name='now']",
          message: 'Rules are pure: take the time as an argument.',
        },
      ],
    },
  },
);
