/** Starts the servers that suites share. Jest loads this file without its own transform, so Vite compiles the harness. */
export default async function setUp() {
  const { runnerImport } = await import('vite');
  const { module } = await runnerImport('./test/harness/servers.ts');
  globalThis.stopSharedServers = await module.startSharedServers();
}
