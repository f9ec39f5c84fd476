export default {
  roots: ['apps', 'libs', 'test'],
  testMatch: ['**/*.spec.ts'],
  // CI and `npm run test:full` also run the tests whose name has this tag.
  ...(!process.env.ALL_MODES && !process.env.WITH_SLOW && { testNamePattern: '^(?!.*@slow)' }),
  extensionsToTreatAsEsm: ['.ts'],
  testEnvironmentOptions: { customExportConditions: ['hookline-source', 'node'] },
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': '$1' },
  transform: {
    '\\.ts$': [
      '@swc/jest',
      {
        jsc: {
          target: 'es2023',
          parser: { syntax: 'typescript', decorators: true },
          transform: { legacyDecorator: true, decoratorMetadata: true, useDefineForClassFields: true },
        },
      },
    ],
  },
  globalSetup: './test/harness/global-setup.mjs',
  globalTeardown: './test/harness/global-teardown.mjs',
  testSequencer: './test/harness/sequencer.mjs',
  // End-to-end tests wait for leases and timeouts about as long as they compute, so four suites fill two cores.
  maxWorkers: 4,
  // A worker keeps the modules of each suite that it ran, and a large one is slow to start other programs.
  workerIdleMemoryLimit: '250MB',
  testTimeout: 120_000,
};
