/** Starts the servers that suites share. Jest loads this file without its own transform, so Vite compiles the harness. */
export default async function setUp() {
  // Most scripted agents tell their test what they did through files outside their checkout. See `Options.sandboxed`.
  process.env.HOOKLINE_SANDBOX = 'off';
  const { runnerImport } = await import('vite');
  const { module } = await runnerImport('./test/harness/servers.ts');
  globalThis.stopSharedServers = await module.startSharedServers();
}
